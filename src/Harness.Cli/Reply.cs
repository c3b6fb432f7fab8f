using System.CommandLine;
using Harness.Protocol;
using Harness.Reporting.Data;

namespace Harness.Cli;

/// <summary>What a command has to say: one object for scripts, or lines for people, and an exit code.</summary>
internal sealed record Reply(object Data, IEnumerable<string> Lines, int ExitCode = ExitCodes.Done)
{
    public static Option<bool> JsonOption { get; } =
        new("--json") { Description = "Print one JSON object on standard output.", Recursive = true };

    /// <summary>For standard error, with or without --json.</summary>
    public IEnumerable<string> Warnings { get; init; } = [];

    public static Reply Failure(int exitCode, IReadOnlyList<string> problems) =>
        new(
            new
            {
                Error = string.Join('\n', problems),
                Problems = problems,
                ExitCode = exitCode,
            },
            [],
            exitCode
        )
        {
            Warnings = problems,
        };

    /// <summary>Users' text must not steer the terminal.</summary>
    public static string Plain(string text) =>
        string.Concat(text.Select(letter => char.IsControl(letter) && letter != '\n' ? ' ' : letter));

    public static void Progress(string line) => Console.Error.WriteLine(Plain(line));

    public int Show(bool json)
    {
        foreach (var line in json ? [Json.Of(Data)] : Lines.Select(Plain))
            Console.WriteLine(line);
        foreach (var warning in Warnings)
            Progress(warning);
        return ExitCode;
    }
}
