using Harness.Analysis.Runs;

namespace Harness.Analysis.Results;

/// <summary>How far a dwell in progress has got, the same in the terminal and on the live page.</summary>
/// <param name="Stage">One word.</param>
/// <param name="Doing">The same as a sentence.</param>
/// <param name="Target">Absent until the first sessions have logged on.</param>
public sealed record DwellProgress(string Stage, string Doing, double? Target, int Paused)
{
    /// <returns>Null unless the run is a dwell.</returns>
    public static DwellProgress? Of(Run run)
    {
        if (run is not { Setup.Test: TestKind.Dwell, Timeline: { } timeline })
            return null;

        var (stage, doing) = StageOf(timeline, run.Setup.Dwell ?? new());
        var target = timeline.Dwell?.Targets is [.., var latest] ? latest.Sessions : (double?)null;
        var paused = run.Sessions.Count(session => session is { End: null, Pauses: [.., { ToMs: null }] });
        return new DwellProgress(stage, doing, target, paused);
    }

    private static (string Stage, string Doing) StageOf(Timeline timeline, DwellSettings settings)
    {
        if (timeline.DrainMs is not null)
            return ("drain", "The sessions are logging off.");
        if (timeline.Dwell?.CountFromMs is { } fromMs)
        {
            var counted = Elapsed.Spell(timeline.EndMs - fromMs);
            var planned = Elapsed.Spell(settings.Count.TotalMilliseconds);
            return ("count", $"The load has been counted for {counted} of {planned}.");
        }
        if (timeline.HoldMs is not null)
            return ("settle", "The load is moving towards the capacity, and is not counted yet.");
        if (timeline.RampMs is not null)
            return ("logons", "The sessions are logging on. Those that are not needed yet wait, paused.");
        return ("baseline", "One session is measuring the unloaded host.");
    }
}
