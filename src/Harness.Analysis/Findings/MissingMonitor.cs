using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

internal static class MissingMonitor
{
    private const int MostNamed = 5;

    /// <summary>
    /// A monitor has stopped when it has missed this many of its usual intervals, and at least this long.
    /// </summary>
    private const int MostMissedIntervals = 5;
    private const double LeastMissingMs = 5000;

    public static Finding? Check(RunResult result)
    {
        var hosts = result.Hosts.Where(host => host.Counters.Count == 0).Select(host => host.Name).ToList();
        if (!result.Valid || hosts.Count == 0)
            return null;

        return Finding.Info(
            "no-monitor",
            $"No monitor reported from {Say.List(hosts, MostNamed)}, "
                + "so the run cannot tell which resource ran out there.",
            "Keep `vdi-harness-agent monitor` running on each session host."
        );
    }

    /// <summary>
    /// Counters that end early miss the highest load, so a limit on CPU or memory would seem never to be met.
    /// </summary>
    public static Finding? Stopped(RunResult result)
    {
        if (!result.Valid)
            return null;

        var stopped =
            from sample in result.Run.Samples
            where sample is { Role: MachineRole.SessionHost, Metric: Metrics.Cpu }
            group sample.AtMs by sample.Machine into times
            let missingMs = result.MeasuredUntilMs - times.Max()
            let toleratedMs = MostMissedIntervals * (times.Max() - times.Min()) / times.Count()
            where missingMs > Math.Max(LeastMissingMs, toleratedMs)
            select $"{times.Key} ({Say.Time(missingMs)})";
        var hosts = stopped.ToList();
        if (hosts.Count == 0)
            return null;

        return Finding.Warning(
            "monitor-stopped",
            $"Counters are missing for the end of the run on {Say.List(hosts, MostNamed)}, "
                + "so its CPU and memory may have gone higher than they show.",
            "See why the monitor there stopped, and do not size by those counters."
        ) with
        {
            Doubt = "a host's counters end before the run does",
        };
    }
}
