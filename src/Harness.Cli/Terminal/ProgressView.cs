using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control.Running;
using Spectre.Console;

namespace Harness.Cli.Terminal;

/// <summary>A run's progress on standard error: a live panel in a terminal, and plain lines in a pipe.</summary>
internal static class ProgressView
{
    private const int BarWidth = 40;

    public static async Task<T> WhileAsync<T>(string? livePage, Func<Action<RunStatus>, Task<T>> run)
    {
        if (Console.IsErrorRedirected)
            return await run(PlainLines(livePage));
        var console = AnsiConsole.Create(new AnsiConsoleSettings { Out = new AnsiConsoleOutput(Console.Error) });
        return !console.Profile.Capabilities.Ansi
            ? await run(PlainLines(livePage))
            : await console
                .Live(new Text("Preparing..."))
                .AutoClear(true)
                .StartAsync(live => run(status => live.UpdateTarget(Panel(status, livePage))));
    }

    private static Action<RunStatus> PlainLines(string? livePage)
    {
        RunStatus? shown = null;
        return status =>
        {
            if (
                status.Phase == shown?.Phase
                && status.ElapsedMs - shown.ElapsedMs < Math.Clamp(status.ElapsedMs / 20, 5000, 30_000)
            )
            {
                return;
            }

            if (shown is null && livePage is not null)
                Console.Error.WriteLine($"Live page: {livePage}");
            shown = status;
            Console.Error.WriteLine(
                $"{Clock(status)} {Say.Word(status.Phase), -8} {Counts(status)}; response {Say.Time(status.RecentMs)}"
            );
        };
    }

    private static Grid Panel(RunStatus status, string? livePage)
    {
        var (active, launched) = (
            BarWidth * status.Active / status.Planned,
            BarWidth * status.Launched / status.Planned
        );
        var bar =
            $"[blue]{new string('█', active)}[/][yellow]{new string('█', Math.Max(0, launched - active))}[/][grey]{new string('░', BarWidth - launched)}[/]";
        var tone = status.RecentMs > status.ThresholdMs ? "red" : "green";
        return new Grid()
            .AddColumns(2)
            .AddRow($"[bold]{Say.Word(status.Phase)}[/]", $"{bar} {Clock(status)}")
            .AddRow("sessions", Counts(status))
            .AddRow(
                "response",
                $"[{tone}]{Say.Time(status.RecentMs)}[/], baseline {Say.Time(status.BaselineMs)}, threshold {Say.Time(status.ThresholdMs)}"
            )
            .AddRow("capacity", $"{Say.Sessions(status.Capacity)} so far")
            .AddRow("live page", Markup.Escape(livePage ?? "off"))
            .AddRow(
                "",
                status.Phase == Phase.Drain
                    ? "[grey]Logging sessions off.[/]"
                    : "[grey]Ctrl+C logs sessions off and keeps the run.[/]"
            );
    }

    private static string Clock(RunStatus status) => $"{TimeSpan.FromMilliseconds(status.ElapsedMs):h\\:mm\\:ss}";

    private static string Counts(RunStatus status) =>
        $"{status.Launched} of {status.Planned} launched, {status.Active} active, {status.Silent} silent, {status.Stuck} stuck, {status.Failed} failed"
        + (status.FailedSteps > 0 ? $"; {Say.Count(status.FailedSteps, "failed step")}" : "");
}
