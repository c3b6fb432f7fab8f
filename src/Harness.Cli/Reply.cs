using System.CommandLine;
using System.Text.Json.Nodes;
using Harness.Cli.Terminal;
using Harness.Logging;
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

    /// <summary>The log file that explains a failure. The JSON gains it as <c>log</c>.</summary>
    public string? Log { get; init; }

    public bool IsFailure => Data is FailureData;

    public static Reply Failure(int exitCode, IReadOnlyList<string> problems)
    {
        var shown = problems.Select(Secrets.Hide).ToList();
        return new(new FailureData(string.Join('\n', shown), shown, exitCode), [], exitCode) { Warnings = shown };
    }

    /// <summary>Replaces control characters, so that text from a user's files cannot steer the terminal.</summary>
    public static string Plain(string text) =>
        string.Concat(text.Select(letter => char.IsControl(letter) && letter != '\n' ? ' ' : letter));

    /// <summary>Prints a line on standard error at once.</summary>
    public static void Progress(string line) => Printer.Errors.WriteLine(Printable(line));

    /// <summary>The text for standard output.</summary>
    public IReadOnlyList<string> Render(bool json) => json ? [RenderJson()] : [.. Lines.Select(Printable)];

    private static string Printable(string text) => Plain(Secrets.Hide(text));

    /// <summary>Secrets are not cut out of finished JSON, where a password such as 1234 may also be a figure.</summary>
    private string RenderJson()
    {
        var json = Json.Of(Data);
        if (Log is null)
            return json;
        var withLog = JsonNode.Parse(json)!;
        withLog["log"] = Log;
        return Json.Of(withLog);
    }

    private sealed record FailureData(string Error, IReadOnlyList<string> Problems, int ExitCode);
}
