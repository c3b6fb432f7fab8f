using System.CommandLine;
using Harness.Protocol.Settings;

namespace Harness.Cli.Options;

/// <summary>Options that are read as a scenario's numbers are. With the usual parser, 1,5 would pass for 15.</summary>
internal static class NumberOption
{
    public static Option<double?> Create(
        string name,
        string description,
        double least,
        double most,
        bool whole = false
    ) => Create(name, description, new NumberRule(whole ? NumberKind.Whole : NumberKind.Any, least, most));

    /// <summary>Takes 0.1 or 10%. The range is in fractions.</summary>
    public static Option<double?> Share(string name, string description, double least, double most) =>
        Create(name, description, new NumberRule(NumberKind.Share, least, most));

    public static Option<double?> Create(string name, string description, NumberRule rule) =>
        new(name)
        {
            Description = description,
            HelpName = rule.Kind == NumberKind.Share ? "F" : "N",
            CustomParser = result =>
            {
                var reading = rule.Read(result.Tokens[0].Value);
                if (reading.Value is null)
                    result.AddError($"{name} must be {reading.Expected}.");
                return reading.Value;
            },
        };
}
