namespace Harness.Analysis.Planning;

/// <summary>How long an experiment takes.</summary>
/// <param name="Configurations">Each has one run in a round.</param>
/// <param name="Run">The mean length of a run, without its baseline and logoff.</param>
/// <param name="Between">The mean time for the logoff, the reset and the baseline, once for each run.</param>
public sealed record Schedule(int Configurations, TimeSpan Run, TimeSpan Between)
{
    /// <summary>The ramp that finds the dwells' first guess. Absent when there is none.</summary>
    public TimeSpan? QuickRamp { get; init; }

    public TimeSpan Restore { get; init; }

    // In hours, since the rounds that a tiny loss needs can outlast a TimeSpan.
    private double RoundHours => Configurations * (Run + Between).TotalHours;

    private TimeSpan QuickRampWithReset => QuickRamp is { } ramp ? ramp + Between : TimeSpan.Zero;

    private double HoursOutsideRounds => (QuickRampWithReset + Restore).TotalHours;

    public double Hours(int rounds) => HoursOutsideRounds + (rounds * RoundHours);

    /// <summary>Rounds up to a tenth of an hour, so that a budget of that length is enough.</summary>
    internal static double RoundedUp(double hours) => Rounding.Up(hours * 10) / 10;

    public int RoundsWithin(TimeSpan budget)
    {
        var rounds = (budget.TotalHours - HoursOutsideRounds) / RoundHours;
        return rounds > 0 ? (int)Math.Min(Rounding.Down(rounds), int.MaxValue) : 0;
    }
}
