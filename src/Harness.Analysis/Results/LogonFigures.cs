using Harness.Analysis.Load;
using Harness.Analysis.Logons;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Results;

/// <summary>The logons that were launched while the load was within a range.</summary>
public sealed record LogonFigures(
    int FromLoad,
    int ToLoad,
    int Failed,
    Spread? TotalMs,
    Spread? ConnectMs,
    Spread? SessionStartMs,
    Spread? WorkloadReadyMs
)
{
    private const int Bands = 8;

    /// <summary>The phases of those logons whose host reported them.</summary>
    public IReadOnlyList<PhaseFigures> Phases { get; init; } = [];

    internal static IReadOnlyList<LogonFigures> ByLoad(IReadOnlyList<Session> sessions, CountOverTime load)
    {
        var ended = sessions.Where(session => session.FailedToLogOn || session.LogonMs is not null).ToList();
        var bands = LoadBands.Of(ended, session => load.At(session.LaunchedMs), Bands);
        return [.. bands.Select(band => Of(band, load)!)];
    }

    internal static LogonFigures? Of(IReadOnlyList<Session> sessions, CountOverTime load)
    {
        if (sessions.Count == 0)
            return null;

        var loads = sessions.Select(session => load.At(session.LaunchedMs)).ToList();
        var done = sessions.Where(session => session.LogonMs is not null).ToList();
        return new LogonFigures(
            loads.Min(),
            loads.Max(),
            sessions.Count(session => session.FailedToLogOn),
            Spread.Of(done.Select(session => session.LogonMs)),
            Spread.Of(done.Select(session => session.ConnectMs)),
            Spread.Of(done.Select(session => session.SessionStartMs)),
            Spread.Of(done.Select(session => session.WorkloadReadyMs))
        )
        {
            Phases = PhaseFigures.Of(done.Select(session => session.Breakdown)),
        };
    }
}
