using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

internal static class MissingMonitor
{
    public static Finding? Check(RunResult result) =>
        result.Valid
        && result.Hosts.Where(host => host.Counters.Count == 0).Select(host => host.Name).ToList() is [_, ..] hosts
            ? Finding.Info(
                "no-monitor",
                $"No monitor reported from {string.Join(", ", hosts)}, so the run cannot tell which resource ran out there.",
                "Keep `vdi-harness-agent monitor` running on each session host."
            )
            : null;

    /// <summary>Counters that end early miss the highest load, so a limit on CPU or memory would seem never to be met.</summary>
    public static Finding? Stopped(RunResult result) =>
        (
            from sample in result.Run.Samples
            where result.Valid && sample is { Role: MachineRole.SessionHost, Metric: Metrics.Cpu }
            group sample.AtMs by sample.Machine into host
            let missingMs = result.MeasuredUntilMs - host.Max()
            where missingMs > Math.Max(5000, 5 * (host.Max() - host.Min()) / host.Count())
            select $"{host.Key} ({Say.Time(missingMs)})"
        )
            .Take(10)
            .ToList()
            is [_, ..] hosts
            ? Finding.Warning(
                "monitor-stopped",
                $"Counters are missing for the end of the run on {string.Join(", ", hosts)}, so its CPU and memory may have gone higher than they show.",
                "See why the monitor there stopped, and do not size by those counters."
            ) with
            {
                Doubt = "a host's counters end before the run does",
            }
            : null;
}
