using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>A launcher that cannot keep up flattens the ramp and asks for fewer frames, so the host looks stronger than it is.</summary>
internal static class LauncherTrouble
{
    private const double ToleratedLagMs = 5000;
    private const double BusyPercent = 85;
    private const int SamplesInARow = 5;

    public static Finding? Failures(RunResult result) =>
        result.Valid
        && FailedLogons.Describe(result, SessionEnd.LauncherFailed, SessionEnd.Disconnected) is { } evidence
            ? Finding.Warning(
                "launcher-failed",
                $"{evidence} These are not counted against the host.",
                "Check the launcher's client, memory and network."
            )
            : null;

    public static Finding? Lag(RunResult result) =>
        result.Run.Sessions.MaxBy(session => session.LaunchedMs - session.DueMs) is { } worst
        && worst.LaunchedMs - worst.DueMs > ToleratedLagMs
            ? Finding.Warning(
                "launcher-lag",
                $"Launcher {worst.Launcher} started a session {Say.Time(worst.LaunchedMs - worst.DueMs)} late, so the ramp was not as planned.",
                Remedies.For(
                    result,
                    ramp: "Give the launcher more CPU, or lengthen ramp.over.",
                    other: "Give the launcher more CPU, or add a launcher."
                )
            )
            : null;

    public static Finding? Outages(RunResult result) =>
        result
            .Launchers.Where(launcher => launcher.OutOfReachMs > 0)
            .Select(launcher => $"{launcher.Name} for {Say.Time(launcher.OutOfReachMs)}")
            .ToList()
            is [_, ..] silent
            ? Finding.Warning(
                "launcher-out-of-reach",
                $"Launchers did not answer: {string.Join(", ", silent)}. If they were cut off from the hosts too, those drew less and logons took longer meanwhile.",
                "Check the network and the nats-server. Run again if that was near the capacity."
            ) with
            {
                Doubt = "a launcher was out of reach for a while",
            }
            : null;

    public static Finding? Unwatched(RunResult result) =>
        result is { Valid: true, Responses: >= FewResponses.LeastForCapacity }
        && result.Run.Setup.Settings.ContainsKey("launchers.server")
        && result.Launchers.Where(launcher => launcher.MaxCpuPercent is null).Select(launcher => launcher.Name).ToList()
            is [_, ..] names
            ? Finding.Warning(
                "no-launcher-monitor",
                $"No counters came from {string.Join(", ", names)}, so the run cannot tell whether a launcher was overloaded.",
                "Let launchers reach controller.url, as session hosts do."
            )
            : null;

    public static Finding? Overload(RunResult result)
    {
        var busy =
            from sample in result.Run.Samples
            where
                sample is { Role: MachineRole.Launcher, Metric: Metrics.Cpu or Metrics.Memory }
                && sample.AtMs < result.MeasuredUntilMs
            group sample.Value by (sample.Machine, sample.Metric) into counter
            let values = counter.ToArray()
            from start in Enumerable.Range(0, Math.Max(0, values.Length - SamplesInARow + 1))
            let mean = values[start..(start + SamplesInARow)].Average()
            where mean > BusyPercent
            orderby mean descending
            select Finding.Warning(
                "launcher-overloaded",
                $"Launcher {counter.Key.Machine} used {mean:0}% of its {(counter.Key.Metric == Metrics.Cpu ? "CPU" : "memory")} over {SamplesInARow} samples. "
                    + "Its clients fall behind, which lengthens logons and spares the host some work.",
                $"Keep the launcher under {BusyPercent}%: give it more resources, or lower target.resolution."
            ) with
            {
                Doubt = "a launcher was overloaded",
            };
        return busy.FirstOrDefault();
    }
}
