using Harness.Analysis.Runs;

namespace Harness.Analysis.Usage;

/// <summary>Keeps what was measured of users at work: not of logons, the baseline phase, pauses or logoffs.</summary>
internal static class CountedUsage
{
    public static IReadOnlyList<UsageSample> Of(Run run)
    {
        if (run.Timeline is not { RampMs: { } rampMs } timeline)
            return [];

        var sessions = run.Sessions.ToDictionary(session => session.Number);
        UsageSample OfReadySessions(UsageSample sample) =>
            sample with
            {
                Sessions = [.. sample.Sessions.Where(usage => IsReadyThroughout(sessions[usage.Session], sample))],
            };

        return
        [
            .. run
                .Usage.Where(sample => sample.FromMs >= rampMs && sample.AtMs < timeline.MeasuredUntilMs)
                .Select(OfReadySessions)
                .Select(sample => WithoutPaused(sample, sessions))
                .Where(sample => sample.Sessions.Count > 0)
                .OrderBy(sample => sample.AtMs),
        ];
    }

    /// <summary>
    /// Applications are summed over all users of a host, so one paused user among them spoils their figures.
    /// </summary>
    private static UsageSample WithoutPaused(UsageSample sample, Dictionary<int, Session> sessions)
    {
        var working = sample.Sessions.Where(usage => !HasPaused(sessions[usage.Session], sample)).ToList();
        if (working.Count == sample.Sessions.Count)
            return sample;
        return sample with { Sessions = working, Applications = [], TestUsers = 0 };
    }

    private static bool HasPaused(Session session, UsageSample sample) =>
        session.Pauses.Any(pause => pause.FromMs < sample.AtMs && !(pause.ToMs <= sample.FromMs));

    private static bool IsReadyThroughout(Session session, UsageSample sample) =>
        session.ReadyMs <= sample.FromMs && sample.AtMs < (session.EndedMs ?? double.PositiveInfinity);
}
