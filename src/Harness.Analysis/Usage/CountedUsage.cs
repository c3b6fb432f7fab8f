using Harness.Analysis.Runs;

namespace Harness.Analysis.Usage;

/// <summary>Keeps what was measured of users at work: not of logons, the baseline phase or logoffs.</summary>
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
                .Where(sample => sample.Sessions.Count > 0)
                .OrderBy(sample => sample.AtMs),
        ];
    }

    private static bool IsReadyThroughout(Session session, UsageSample sample) =>
        session.ReadyMs <= sample.FromMs && sample.AtMs < (session.EndedMs ?? double.PositiveInfinity);
}
