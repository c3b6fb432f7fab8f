using System.CommandLine;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Cli.Options;

/// <summary>Options and arguments that several commands have.</summary>
internal static class SharedOptions
{
    public static Option<bool> Verbose { get; } =
        new("--verbose") { Description = "Show the logs on standard error, as they are written.", Recursive = true };

    public static Argument<string> Scenario() => new("SCENARIO") { Description = "A scenario file." };

    public static Option<string[]> Set() =>
        new("--set") { Description = "Override a key of the scenario.", HelpName = "KEY=VALUE" };

    public static Option<bool> LogOffLeftovers() =>
        new("--log-off-leftovers")
        {
            Description = "Log off sessions that the scenario's accounts still have. Other users are never touched.",
        };

    public static Option<string> Out(string placeholder, string description) => Text("--out", placeholder, description);

    /// <param name="placeholder">What stands for the value in the help, such as FILE.</param>
    public static Option<string> Text(string name, string placeholder, string description) =>
        new(name) { Description = description, HelpName = placeholder };

    public static void RefuseToReplaceInput(IEnumerable<string> files, IEnumerable<string> inputs)
    {
        var both = files.Select(RealPath.Of).Intersect(inputs.Select(RealPath.Of), RealPath.Comparer);
        if (both.FirstOrDefault() is { } input)
            throw new BadInputException($"This would replace {input} itself. Choose another place with --out.");
    }

    /// <summary>A slip in --out must not cost a file of another kind, such as the data itself.</summary>
    public static void RequireReplaceable(string file, params string[] extensions)
    {
        if (Path.Exists(file) && !extensions.Contains(Path.GetExtension(file), StringComparer.OrdinalIgnoreCase))
        {
            throw new BadInputException(
                $"{file} exists and is no {extensions[0]} file, so it is not replaced. Choose another name."
            );
        }
    }
}
