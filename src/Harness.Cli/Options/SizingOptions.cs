using System.CommandLine;
using Harness.Analysis.Sizing;
using Harness.Control.Scenarios;

namespace Harness.Cli.Options;

/// <summary>A flag for each key under <c>sizing</c> in a scenario, with the same meaning and the same checks.</summary>
internal sealed class SizingOptions
{
    private readonly Dictionary<string, Option<string>> _options = SizingKeys.All.ToDictionary(
        key => key.Name,
        key => new Option<string>($"--{key.Name.Replace('_', '-')}")
        {
            Description = key.Description,
            HelpName = key.Placeholder,
        }
    );

    public IEnumerable<Option> All => _options.Values;

    public bool AnyGiven(ParseResult parsed) => All.Any(option => parsed.GetResult(option) is not null);

    /// <param name="stored">Gives the values for which there is no flag on the command line.</param>
    public SizingPlan Plan(ParseResult parsed, SizingPlan stored) => SizingKeys.Override(stored, Given(parsed));

    public IEnumerable<(string Key, string Text)> Given(ParseResult parsed) =>
        _options
            .Where(option => parsed.GetResult(option.Value) is not null)
            .Select(option => (option.Key, parsed.GetRequiredValue(option.Value)));
}
