using Harness.Analysis.Saturation;
using Harness.Analysis.Stopping;

namespace Harness.Control.Storage;

/// <summary>The part of the journal that only <c>repeats: auto</c> has.</summary>
internal sealed record AutomaticRepeats(double Margin, TimeSpan Within)
{
    public IReadOnlyList<ClosedRound> Rounds { get; init; } = [];

    /// <summary>A damaged file can leave any property null, whatever its type says.</summary>
    public bool HasAllParts(int places)
    {
        bool IsWhole(ClosedRound? round) =>
            round?.Looks is { } looks && looks.Values.All(look => look is not null) && round.LastPlace <= places;

        return Margin > 0 && Rounds is not null && Rounds.All(IsWhole);
    }
}

/// <summary>A round that the stopping rule has looked at. None of its runs is made again.</summary>
/// <param name="LastPlace">The place of its last run in the journal's order.</param>
/// <param name="Looks">What the rule saw of each contender that took part, by its name.</param>
internal sealed record ClosedRound(int LastPlace, IReadOnlyDictionary<string, Look> Looks);

/// <summary>Applies the stopping rule to a journal, and keeps its budget.</summary>
internal static class Rounds
{
    /// <summary>
    /// The looks and the next round go into the journal together, so that no kill makes a look happen twice.
    /// </summary>
    public static Journal Close(Journal journal, TimeSpan used)
    {
        var automatic = journal.Automatic!;
        var round = automatic.Rounds.Count + 1;
        var reference = journal.Configurations[0];
        var inRound = journal.Order.Skip(journal.ClosedPlaces).ToList();
        var isLast = StoppingRule.IsLast(round, TimeLeft(journal, used), inRound.Count * MeanRunTime(journal));

        var rule = new StoppingRule(automatic.Margin, Contenders: journal.Configurations.Count - 1);
        var looks = inRound
            .Where(name => name != reference)
            .ToDictionary(
                name => name,
                name => rule.Look(round, isLast, Capacities(journal, reference), Capacities(journal, name))
            );

        var unsettled = journal
            .Configurations.Where(name => looks.GetValueOrDefault(name) is { Verdict: null })
            .ToList();
        var next = unsettled.Count == 0 ? [] : Rotated([reference, .. unsettled], round);
        return journal with
        {
            Used = used,
            Order = [.. journal.Order, .. next],
            Automatic = automatic with { Rounds = [.. automatic.Rounds, new ClosedRound(journal.Order.Count, looks)] },
        };
    }

    /// <summary>
    /// No run of this round is valid, and there is time to make it again. To go on would use up the rounds on a set-up
    /// that has failed, and a finished experiment cannot be resumed.
    /// </summary>
    public static bool IsBroken(Journal journal, TimeSpan used)
    {
        var places = journal.Order.Count - journal.ClosedPlaces;
        return journal.OpenPlaces().Count() == places && HaveTimeFor(places, journal, used);
    }

    /// <summary>Whether so many runs of the mean length still fit. Without a budget they always do.</summary>
    public static bool HaveTimeFor(int runs, Journal journal, TimeSpan used) =>
        journal.Automatic is null || runs * MeanRunTime(journal) <= TimeLeft(journal, used);

    /// <summary>
    /// What one planned run has taken so far, with its reset and its retries. An attempt that was cut off says nothing
    /// of that.
    /// </summary>
    public static TimeSpan MeanRunTime(Journal journal)
    {
        var ended = Ended(journal);
        var places = ended.DistinctBy(attempt => attempt.Place).Count();
        return places == 0 ? TimeSpan.Zero : TimeSpan.FromTicks(ended.Sum(attempt => attempt.Took.Ticks) / places);
    }

    /// <summary>A restore does what a reset does, so it is taken to be as long.</summary>
    public static TimeSpan RestoreTime(Journal journal)
    {
        var resets = journal
            .Attempts.Where(attempt => attempt.End == AttemptEnd.Valid)
            .Select(attempt => attempt.Reset.Ticks);
        return TimeSpan.FromTicks((long)resets.DefaultIfEmpty().Average());
    }

    private static TimeSpan TimeLeft(Journal journal, TimeSpan used) =>
        journal.Automatic!.Within - used - RestoreTime(journal);

    private static List<Attempt> Ended(Journal journal) =>
        [.. journal.Attempts.Where(attempt => attempt.End is AttemptEnd.Valid or AttemptEnd.Invalid)];

    private static List<Capacity> Capacities(Journal journal, string configuration) =>
        [.. journal.ValidOf(configuration).Select(attempt => new Capacity(attempt.Capacity, attempt.Reached))];

    /// <summary>Each round starts one further on, as those of a fixed plan do.</summary>
    private static List<string> Rotated(List<string> names, int by) =>
        [.. names.Select((_, place) => names[(place + by) % names.Count])];
}
