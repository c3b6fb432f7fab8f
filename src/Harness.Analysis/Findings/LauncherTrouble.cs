using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>
/// A launcher that cannot keep up flattens the ramp and asks for fewer frames, so the host looks stronger than it is.
/// </summary>
internal static class LauncherTrouble
{
    private const double ToleratedLagMs = 5000;
    private const double BusyPercent = 85;
    private const int SamplesInARow = 5;

    public static Finding? Failures(RunResult result)
    {
        if (FailedLogons.Describe(result, SessionEnd.LauncherFailed, SessionEnd.Disconnected) is not { } evidence)
            return null;

        return Finding.Warning(
            "launcher-failed",
            $"{evidence} These are not counted against the host.",
            "Check the launcher's client, memory and network."
        );
    }

    public static Finding? Lag(RunResult result)
    {
        static double LagMs(Session session) => session.LaunchedMs - session.DueMs;

        var latest = result.Run.Sessions.MaxBy(LagMs);
        if (latest is null || LagMs(latest) <= ToleratedLagMs)
            return null;

        return Finding.Warning(
            "launcher-lag",
            $"Launcher {latest.Launcher} started a session {Say.Time(LagMs(latest))} late, "
                + "so the ramp was not as planned.",
            Remedies.For(
                result,
                ramp: "Give the launcher more CPU, or lengthen ramp.over.",
                other: "Give the launcher more CPU, or add a launcher."
            )
        );
    }

    public static Finding? Outages(RunResult result)
    {
        var outages = result
            .Launchers.Where(launcher => launcher.OutOfReachMs > 0)
            .Select(launcher => $"{launcher.Name} for {Say.Time(launcher.OutOfReachMs)}")
            .ToList();
        if (outages.Count == 0)
            return null;

        return Finding.Warning(
            "launcher-out-of-reach",
            $"Launchers did not answer: {string.Join(", ", outages)}. "
                + "If they also lost the session hosts, "
                + "the hosts had less screen work during that time, and logons took longer.",
            "Check the network and the nats-server. Run again if that was near the capacity."
        ) with
        {
            Doubt = "a launcher was out of reach for a while",
        };
    }

    public static Finding? Unwatched(RunResult result)
    {
        var hasRemoteLaunchers = result.Run.Setup.Settings.ContainsKey("launchers.server");
        if (!hasRemoteLaunchers || !result.Valid || result.Responses < FewResponses.LeastForCapacity)
            return null;

        var unwatched = result.Launchers.Where(launcher => launcher.MaxCpuPercent is null);
        var names = unwatched.Select(launcher => launcher.Name).ToList();
        if (names.Count == 0)
            return null;

        return Finding.Warning(
            "no-launcher-monitor",
            $"No counters came from {string.Join(", ", names)}, "
                + "so the run cannot tell whether a launcher was overloaded.",
            "Let launchers reach controller.url, as session hosts do."
        );
    }

    public static Finding? Overload(RunResult result)
    {
        var counters = result
            .Run.Samples.Where(sample =>
                sample is { Role: MachineRole.Launcher, Metric: Metrics.Cpu or Metrics.Memory }
            )
            .Where(sample => sample.AtMs < result.MeasuredUntilMs)
            .GroupBy(sample => (sample.Machine, sample.Metric), sample => sample.Value);
        var busy =
            from counter in counters
            from percent in MovingMeans([.. counter])
            where percent > BusyPercent
            select new BusyCounter(counter.Key.Machine, counter.Key.Metric, percent);
        if (busy.MaxBy(counter => counter.Percent) is not { } worst)
            return null;

        var resource = worst.Metric == Metrics.Cpu ? "CPU" : "memory";
        return Finding.Warning(
            "launcher-overloaded",
            $"Launcher {worst.Launcher} used {worst.Percent:0}% of its {resource} over {SamplesInARow} samples. "
                + "Its clients fall behind, which lengthens logons and spares the host some work.",
            $"Keep the launcher under {BusyPercent}%: give it more resources, or lower target.resolution."
        ) with
        {
            Doubt = "a launcher was overloaded",
        };
    }

    private static IEnumerable<double> MovingMeans(double[] values)
    {
        for (var start = 0; start + SamplesInARow <= values.Length; start++)
            yield return values[start..(start + SamplesInARow)].Average();
    }

    private sealed record BusyCounter(string Launcher, string Metric, double Percent);
}
