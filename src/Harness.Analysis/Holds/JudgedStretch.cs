using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Holds;

/// <summary>
/// The part of a run in which timers and counters have to be sound: a steady test's hold, all of a storm, a dwell's
/// count, and a ramp up to its capacity.
/// </summary>
/// <param name="Start">What its times count from, in words.</param>
internal sealed record JudgedStretch(TimeWindows Windows, string Start)
{
    /// <returns>Null when only the responses are known, or the run ended before that part.</returns>
    public static JudgedStretch? Of(RunResult result)
    {
        if (result.Run.Timeline?.RampMs is not { } rampMs)
            return null;

        var setup = result.Run.Setup;
        if (setup.Test == TestKind.Steady)
            return HoldAnalysis.WindowsOf(result) is { } hold ? new JudgedStretch(hold, "hold") : null;
        if (result.Dwell is { } dwell)
        {
            return dwell is { CountFromMs: { } fromMs, CountToMs: { } toMs }
                ? new JudgedStretch(TimeWindows.Of(fromMs, toMs, setup.Gates.Window), "count")
                : null;
        }

        var saturatedAtMs = setup.Test == TestKind.Ramp ? result.SaturatedAtMs : null;
        var windows = TimeWindows.Of(rampMs, saturatedAtMs ?? result.MeasuredUntilMs, setup.Gates.Window);
        return new JudgedStretch(windows, Say.Word(setup.Test));
    }

    /// <summary>The same, but a dwell's begins with its logons, where its timers ran at a light load.</summary>
    public JudgedStretch WithLightLoad(RunResult result) =>
        result is { Dwell: not null, Run.Timeline.RampMs: { } rampMs }
            ? new JudgedStretch(TimeWindows.Of(rampMs, Windows.ToMs, result.Run.Setup.Gates.Window), "dwell")
            : this;

    /// <summary>Such as "from 15 min to 30 min into the hold".</summary>
    public string Describe(int window)
    {
        var from = Elapsed.Spell(Windows.StartOf(window) - Windows.FromMs);
        var to = Elapsed.Spell(Windows.EndOf(window) - Windows.FromMs);
        return $"from {from} to {to} into the {Start}";
    }
}
