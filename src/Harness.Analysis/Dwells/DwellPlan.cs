using Harness.Analysis.Runs;
using Harness.Protocol;

namespace Harness.Analysis.Dwells;

/// <summary>
/// The numbers that a dwell works with.
/// Its times are shares of <see cref="DwellSettings.Settle"/>, so they shorten together.
/// </summary>
internal sealed class DwellPlan
{
    /// <summary>The first logons and the first sessions that work, as shares of the guess.</summary>
    private const double LoggedOnShare = 1.15;
    private const double FirstWorkingShare = 0.5;

    /// <summary>On a small host, 15% leave the load no room to move.</summary>
    private const int LeastSpareSessions = 2;

    /// <summary>While every response is fast, the target grows by this share in the time to settle.</summary>
    private const double PaceInSettle = 0.2;

    /// <summary>
    /// Below this guess, responses turn slow so gradually that the usual pace would keep much of the guess's error.
    /// </summary>
    private const double SmallHost = 50;

    private const double LargestStep = 0.5;
    private const double LeastTolerance = 0.02;

    /// <summary>In standard deviations of what chance alone moves the target.</summary>
    private const double ToleratedChance = 1.4;

    private const double ShortestAdjustMs = 250;
    private const double LongestAdjustMs = 5000;

    private const int AdjustmentsInSettle = 24;

    /// <summary>Each adjustment is stored with the run, so their number is limited.</summary>
    private const int MostAdjustmentsInCount = 2000;

    public DwellPlan(RunSetup setup, Ramp ramp)
    {
        var settings = setup.Dwell ?? new DwellSettings();
        PoolSize = setup.PoolSize;
        MostSessions = Math.Min(ramp.Sessions, setup.PoolSize ?? int.MaxValue);
        Guess = settings.Guess ?? Math.Max(1, MostSessions / LoggedOnShare);
        LogonsMs = settings.Logons.TotalMilliseconds;
        SettleMs = settings.Settle.TotalMilliseconds;
        CountMs = settings.Count.TotalMilliseconds;

        var probeEveryMs = setup.ProbeEvery.TotalMilliseconds;
        var pace = PaceInSettle * Math.Sqrt(Math.Max(1, SmallHost / Guess));
        Step = settings.Step ?? Math.Min(LargestStep, pace * probeEveryMs / SettleMs);

        // Chance alone has to pass, but never half of the move of a target that is still on its way.
        var responses = Guess * LookBackMs / probeEveryMs;
        var toleratedSteps = Math.Min(ToleratedChance * Math.Sqrt(responses), responses / 2);
        Tolerance = settings.Tolerance ?? Math.Max(LeastTolerance, toleratedSteps * Step / Guess);
    }

    public int? PoolSize { get; }

    public int MostSessions { get; }

    public double Guess { get; }

    public double LogonsMs { get; }

    public double SettleMs { get; }

    public double CountMs { get; }

    /// <summary>What a fast response adds to the target, and a slow one takes off.</summary>
    public double Step { get; }

    /// <summary>
    /// The load has settled when the target is within this share of what it was <see cref="LookBackMs"/> before.
    /// </summary>
    public double Tolerance { get; }

    public int FirstLogons =>
        Math.Min(MostSessions, Math.Max(Round(LoggedOnShare * Guess), Round(Guess) + LeastSpareSessions));

    public int FirstWorking => Math.Clamp(Round(FirstWorkingShare * Guess), 1, FirstLogons);

    public double BetweenLogonsMs => LogonsMs / FirstLogons;

    public double AdjustEveryMs
    {
        get
        {
            var usualMs = Math.Clamp(SettleMs / AdjustmentsInSettle, ShortestAdjustMs, LongestAdjustMs);
            return Math.Max(usualMs, CountMs / MostAdjustmentsInCount);
        }
    }

    /// <summary>
    /// Responses are ignored for this long after the last logon, while the resumed sessions get going.
    /// </summary>
    public double IgnoreMs => SettleMs / 4;

    public double LookBackMs => SettleMs / 2;

    /// <summary>A dwell that has not settled this long after its last logon gives up.</summary>
    public double LongestSettleMs => 10 * SettleMs;

    /// <summary>How many sessions work for a target.</summary>
    public static int Round(double sessions) => (int)Math.Round(sessions, MidpointRounding.AwayFromZero);
}
