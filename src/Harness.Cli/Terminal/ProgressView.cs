using System.Threading.Channels;
using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Running;
using Harness.Logging;
using Spectre.Console;

namespace Harness.Cli.Terminal;

/// <summary>A run's progress on standard error: a live panel in a terminal, and plain lines in a pipe.</summary>
internal static class ProgressView
{
    private const int BarWidth = 40;

    // In a pipe, the pause between two lines is a twentieth of the time so far, within these bounds.
    private const double PausesPerElapsed = 20;
    private const double ShortestPauseMs = 5000;
    private const double LongestPauseMs = 30_000;

    private static readonly TimeSpan ClearingLimit = TimeSpan.FromSeconds(2);

    public static async Task<T> WhileAsync<T>(string? livePage, Func<Action<RunStatus>, Task<T>> run)
    {
        if (Console.IsErrorRedirected)
            return await run(PlainLines());

        // The panel asks the terminal for its size, which can fail or wait. So it is drawn apart from the run.
        var latest = Channel.CreateBounded<RunStatus>(
            new BoundedChannelOptions(1) { FullMode = BoundedChannelFullMode.DropOldest }
        );
        var drawing = Task.Run(() => DrawAsync(latest.Reader.ReadAllAsync(), livePage));
        try
        {
            return await run(status => latest.Writer.TryWrite(status));
        }
        finally
        {
            latest.Writer.Complete();
            await drawing.WaitAsync(ClearingLimit).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private static async Task DrawAsync(IAsyncEnumerable<RunStatus> statuses, string? livePage)
    {
        async Task FollowAsync(Action<RunStatus> show)
        {
            await foreach (var status in statuses)
                show(status);
        }

        try
        {
            var console = AnsiConsole.Create(new AnsiConsoleSettings { Out = new AnsiConsoleOutput(Console.Error) });
            if (!console.Profile.Capabilities.Ansi)
            {
                await FollowAsync(PlainLines());
                return;
            }

            await console
                .Live(new Text("Preparing..."))
                .AutoClear(true)
                .StartAsync(live => FollowAsync(status => live.UpdateTarget(Panel(status, livePage))));
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "The progress can no longer be shown. The run goes on.");
        }
    }

    private static Action<RunStatus> PlainLines()
    {
        RunStatus? shown = null;
        return status =>
        {
            var pauseMs = Math.Clamp(status.ElapsedMs / PausesPerElapsed, ShortestPauseMs, LongestPauseMs);
            if (shown is not null && Stage(status) == Stage(shown) && status.ElapsedMs - shown.ElapsedMs < pauseMs)
                return;

            shown = status;
            Reply.Progress(
                $"{Clock(status)} {Stage(status), -8} {Counts(status)}; response {Say.Time(status.RecentMs)}"
            );
        };
    }

    private static Grid Panel(RunStatus status, string? livePage)
    {
        var colour = status.RecentMs > status.ThresholdMs ? "red" : "green";
        var response =
            $"[{colour}]{Say.Time(status.RecentMs)}[/], "
            + $"baseline {Say.Time(status.BaselineMs)}, threshold {Say.Time(status.ThresholdMs)}";
        var hint =
            status.Phase == Phase.Drain ? "Logging sessions off." : "Ctrl+C logs sessions off and keeps the run.";
        return new Grid()
            .AddColumns(2)
            .AddRow($"[bold]{Stage(status)}[/]", $"{Bar(status)} {Clock(status)}")
            .AddRow("sessions", Counts(status))
            .AddRow("response", response)
            .AddRow("capacity", CapacitySoFar(status))
            .AddRow("live page", Markup.Escape(livePage ?? "off"))
            .AddRow("", $"[grey]{hint}[/]");
    }

    private static string Bar(RunStatus status)
    {
        var activeWidth = BarWidth * status.Active / status.Planned;
        var launchedWidth = BarWidth * status.Launched / status.Planned;

        var active = new string('█', activeWidth);
        var onlyLaunched = new string('█', Math.Max(0, launchedWidth - activeWidth));
        var toCome = new string('░', BarWidth - launchedWidth);
        return $"[blue]{active}[/][yellow]{onlyLaunched}[/][grey]{toCome}[/]";
    }

    private static string Clock(RunStatus status) => $"{TimeSpan.FromMilliseconds(status.ElapsedMs):h\\:mm\\:ss}";

    private static string Stage(RunStatus status) => DwellProgress.Of(status.Run)?.Stage ?? Say.Word(status.Phase);

    private static string CapacitySoFar(RunStatus status) =>
        status.Capacity.Sessions is null && DwellProgress.Of(status.Run) is { } dwell
            ? dwell.Doing
            : $"{Say.Sessions(status.Capacity)} so far";

    private static string Counts(RunStatus status) =>
        $"{Load(status)}, {status.Silent} silent, {status.Stuck} stuck, {status.Failed} failed"
        + (status.FailedSteps > 0 ? $"; {Say.Count(status.FailedSteps, "failed step")}" : "");

    /// <summary>A dwell launches as many as it needs, so it has no planned number.</summary>
    private static string Load(RunStatus status)
    {
        if (DwellProgress.Of(status.Run) is not { } dwell)
            return $"{status.Launched} of {status.Planned} launched, {status.Active} active";
        var target = dwell.Target is { } sessions ? $" (target {sessions:0.0})" : "";
        return $"{status.Launched} launched, {status.Active} working{target}, {dwell.Paused} paused";
    }
}
