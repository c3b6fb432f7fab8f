using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>A run as seen from the clients' end.</summary>
internal static class ClientBlocks
{
    private const int StreamColumns = 3;

    private static readonly string[] LauncherHead =
    [
        "Launcher",
        "Sessions",
        "Lost or failed",
        "Out of reach",
        "Most CPU",
        "Most memory",
        "Codec",
        "Frames/s a session",
        "kB/s a session",
    ];

    public static Block[] Launchers(RunResult result)
    {
        var hasStreams = result.Launchers.Any(launcher => launcher.FramesPerSecond is not null);
        var hasCounters = result.Launchers.Any(launcher => launcher.MaxCpuPercent is not null);
        if (result.Launchers.Count < 2 && !hasStreams && !hasCounters)
            return [];

        string[] Shown(string[] cells) => hasStreams ? cells : cells[..^StreamColumns];
        var rows = result.Launchers.Select(LauncherRow).Select(Shown);
        return [new Table(Shown(LauncherHead), [.. rows])];
    }

    public static Block[] KeyToFrame(RunResult result)
    {
        // Spares a large run without presses a pass over its steps.
        if (result.Timers.All(timer => timer.Name != Protocol.Workloads.KeyToFrame.Timer))
            return [];
        var presses = result
            .Run.Steps.Where(step => step.Kind == EventKind.ClientTimer && step.AtMs < result.MeasuredUntilMs)
            .Select(step => new Point(step.AtMs, result.Activity!.Load.At(step.AtMs), step.Ms))
            .Where(press => press.Load > 0)
            .ToList();
        if (presses.Count == 0)
            return [];
        var chart = new Chart("Key to frame", "Active sessions", "Key to frame (ms)")
        {
            Caption =
                "From a key press at the launcher to the frame that answers it, with the network and the decoding.",
        };
        chart.Line("Median", new Curve(presses, ms => Spread.Of(ms)!.Median).AgainstLoad(), 0);
        chart.Line("95th percentile", new Curve(presses, ms => Spread.Of(ms)!.P95).AgainstLoad(), 2).Color = Chart.Grey;
        return [new ChartBlock(chart.FromZero())];
    }

    private static string[] LauncherRow(LauncherFigures launcher) =>
        [
            launcher.Name,
            Say.Number(launcher.Sessions),
            Say.Number(launcher.Failed),
            launcher.OutOfReachMs > 0 ? Say.Time(launcher.OutOfReachMs) : "never",
            Percent(launcher.MaxCpuPercent),
            Percent(launcher.MaxMemoryPercent),
            launcher.Codecs.Count == 0 ? Say.Missing : string.Join('\n', launcher.Codecs),
            Say.Number(launcher.FramesPerSecond),
            Say.Number(launcher.BytesPerSecond / 1000),
        ];

    private static string Percent(double? value) => value is null ? Say.Missing : $"{value:0}%";
}
