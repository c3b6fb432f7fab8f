using System.CommandLine;
using Harness.Analysis.Farms;
using Harness.Control.Studies;
using Harness.Protocol;

namespace Harness.Cli.Options;

/// <summary><c>--farm</c>, which stands in place of a command's paths.</summary>
internal sealed class FarmOption
{
    private readonly ReadingOptions _reading;
    private readonly SizingOptions _sizing;

    public FarmOption(ReadingOptions reading, SizingOptions sizing)
    {
        _reading = reading;
        _sizing = sizing;
        reading.Paths.Arity = ArgumentArity.ZeroOrMore;
    }

    public Option<string> File { get; } =
        new("--farm")
        {
            Description = "A YAML file with personas and sites. Give it instead of a path to runs.",
            HelpName = "FILE",
        };

    public void RequireItOrPaths(ParseResult parsed)
    {
        if (parsed.GetValue(File) is null && !HasPaths(parsed))
            throw new BadInputException("Give either a path or --farm.");
    }

    /// <returns>Null when the option was not given.</returns>
    public FarmDesign? Design(ParseResult parsed)
    {
        if (parsed.GetValue(File) is not { } file)
            return null;
        if (HasPaths(parsed))
            throw new BadInputException("--farm takes no path. Name the runs in the farm, with from: for a persona.");
        if (parsed.GetValue(_reading.Reference) is not null)
            throw new BadInputException("--farm takes no --reference. Give a persona its configuration in the farm.");
        var flags = _sizing.Given(parsed).ToList();
        if (flags.Exists(flag => flag.Key == "users"))
            throw new BadInputException("--farm takes no --users. Give each site its users in the farm's file.");
        return FarmFile.Design(file, flags, _reading.Options(parsed));
    }

    /// <summary>The files and folders that the farm was read from.</summary>
    public IEnumerable<string> Inputs(ParseResult parsed, FarmDesign farm) =>
        FarmFile.Inputs(parsed.GetRequiredValue(File), farm.Plan);

    private bool HasPaths(ParseResult parsed) => parsed.GetValue(_reading.Paths) is [_, ..];
}
