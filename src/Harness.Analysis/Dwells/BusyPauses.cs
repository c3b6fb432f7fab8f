using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Dwells;

/// <summary>
/// A paused session is not counted as load, but a video that it left playing burdens the host all the same.
/// </summary>
internal static class BusyPauses
{
    /// <summary>A paused session may use this share of a working session's CPU.</summary>
    private const double ToleratedShare = 0.2;

    private const int LeastReadings = 3;

    public static Finding? Check(RunResult result)
    {
        if (result is not { Valid: true, Dwell: { Mean: { } mean } dwell })
            return null;

        var sessions = result.Run.Sessions.ToDictionary(session => session.Number);
        var paused = (
            from sample in result.Run.Usage
            where dwell.IsInCount(sample.AtMs)
            from usage in sample.Sessions
            where IsPausedThroughout(sessions[usage.Session], sample)
            select usage.CpuPercent
        ).ToList();
        var workingPercent = result
            .Usage.Where(sample => dwell.IsInCount(sample.AtMs))
            .SelectMany(sample => sample.Sessions)
            .Average(usage => (double?)usage.CpuPercent);
        if (paused.Count < LeastReadings || workingPercent is not > 0)
            return null;

        var share = paused.Average() / workingPercent.Value;
        if (share <= ToleratedShare)
            return null;

        var lostSessions = share * (dwell.LoggedOn - mean);
        return Finding.Warning(
            "dwell-busy-pauses",
            $"A paused session used {share:0%} of the CPU of a working one, "
                + $"so the capacity reads low, by about {Say.Number(lostSessions)} sessions.",
            "Have each step stop what it starts, such as a video. Or use `test: ramp`."
        ) with
        {
            Doubt = "paused sessions went on using CPU",
        };
    }

    private static bool IsPausedThroughout(Session session, UsageSample sample) =>
        session.Pauses.Any(pause => pause.FromMs <= sample.FromMs && !(pause.ToMs < sample.AtMs));
}
