using Harness.Analysis.Runs;
using Harness.Analysis.Stopping;

namespace Harness.Analysis.Planning;

/// <summary>One change to an experiment, and the figures that it would then have.</summary>
/// <param name="Hours">The time that it would need for a power of 90%.</param>
/// <param name="Power">The power that it would have within the scenario's budget and repeats.</param>
public sealed record Improvement(string Id, string Change, double Hours, double Power, double ChanceOfEquivalent)
{
    private const double WideMargin = 0.05;

    /// <summary>
    /// A change that gains less than this in a chance, or in a share of the hours, is not worth a line.
    /// </summary>
    private const double LeastGain = 0.02;

    /// <summary>
    /// Less than this between runs is the logoff and the baseline, and no reset that could be shortened.
    /// </summary>
    private static readonly TimeSpan ShortestReset = TimeSpan.FromMinutes(3);

    /// <summary>Changes that cost no time come first, by their gain.</summary>
    internal static IReadOnlyList<Improvement> AllFor(Proposal proposal)
    {
        var now = Of("", "", proposal);
        Improvement?[] free =
        [
            ShorterReset(proposal),
            Dwells(proposal),
            Guess(proposal),
            FewerContenders(proposal),
            WiderMargin(proposal),
        ];
        var helpful = free.OfType<Improvement>()
            .Where(each => each.IsBetterThan(now))
            .OrderByDescending(each => Math.Round(each.Power, 2))
            .ThenBy(each => each.Hours);
        return MoreRounds(proposal) is { } longer ? [.. helpful, longer] : [.. helpful];
    }

    private static Improvement Of(string id, string change, Proposal proposal) =>
        new(
            id,
            change,
            proposal.Schedule.Hours(proposal.Design.RoundsNeeded()),
            proposal.Power,
            proposal.Design.ChanceOfEquivalent(proposal.Rounds)
        );

    private static Improvement? ShorterReset(Proposal proposal)
    {
        if (proposal.Schedule.Between < ShortestReset)
            return null;

        var schedule = proposal.Schedule with
        {
            Between = proposal.Schedule.Between / 2,
            Restore = proposal.Schedule.Restore / 2,
        };
        var change = $"Halve the time between runs, to {Say.Time(schedule.Between.TotalMilliseconds)}";
        return Of("shorter-reset", change, proposal with { Schedule = schedule });
    }

    /// <summary>Not in place of ramps that are shorter than a dwell, where it would cost time.</summary>
    private static Improvement? Dwells(Proposal proposal) =>
        proposal.WithDwells is { } dwells && dwells.Schedule.Run <= proposal.Schedule.Run
            ? Of("dwells", "Set test: dwell, unless memory is the limit", dwells)
            : null;

    private static Improvement? Guess(Proposal proposal)
    {
        if (proposal is not { Test: TestKind.Dwell, Schedule.QuickRamp: not null })
            return null;

        var schedule = proposal.Schedule with { QuickRamp = null };
        return Of("guess", "Set dwell.guess, which saves the first ramp", proposal with { Schedule = schedule });
    }

    private static Improvement? FewerContenders(Proposal proposal)
    {
        if (proposal.Design.Contenders == 1)
            return null;

        var pair = proposal with
        {
            Design = proposal.Design with { Contenders = 1 },
            Schedule = proposal.Schedule with { Configurations = 2 },
        };
        return Of("fewer-contenders", "Compare only one configuration with the reference", pair);
    }

    /// <summary>Never wider than the loss, which would then pass for equivalent.</summary>
    private static Improvement? WiderMargin(Proposal proposal)
    {
        var margin = Math.Min(WideMargin, proposal.Design.Loss);
        if (margin <= proposal.Design.Margin)
            return null;

        var wider = proposal with { Design = proposal.Design with { Margin = margin } };
        return Of("wider-margin", $"Set experiment.margin: {margin}", wider);
    }

    private static Improvement? MoreRounds(Proposal proposal)
    {
        const int MostRepeats = 100;
        var rounds = proposal.Design.RoundsNeeded();
        if (proposal.Power >= Design.WantedPower || rounds > MostRepeats)
            return null;

        var longer = proposal;
        var keys = new List<string>();
        if (rounds > (proposal.Repeats ?? StoppingRule.MostRounds))
        {
            longer = longer with { Repeats = rounds };
            keys.Add($"repeats: {rounds}");
        }
        if (rounds > proposal.RoundsThatFit)
        {
            var hours = Schedule.RoundedUp(proposal.Schedule.Hours(rounds));
            longer = longer with { Within = TimeSpan.FromHours(hours) };
            keys.Add($"experiment.within: {hours}h");
        }

        return Of("longer-budget", $"Set {string.Join(" and ", keys)}", longer);
    }

    private bool IsBetterThan(Improvement other) =>
        Power > other.Power + LeastGain
        || Hours < other.Hours * (1 - LeastGain)
        || ChanceOfEquivalent > other.ChanceOfEquivalent + LeastGain;
}
