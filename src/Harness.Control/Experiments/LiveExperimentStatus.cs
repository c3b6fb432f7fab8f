using Harness.Analysis;
using Harness.Analysis.Live;
using Harness.Analysis.Saturation;
using Harness.Control.Storage;

namespace Harness.Control.Experiments;

/// <summary>An experiment's journal, as the live page shows it.</summary>
internal static class LiveExperimentStatus
{
    public static void Follow(ExperimentFolder folder, Action<ExperimentNow> show)
    {
        static int Attempts(Journal journal) => journal.Attempts.Count + journal.GuessRamps.Count;
        var earlier = Attempts(folder.Journal);
        folder.Changed = journal => show(Of(journal, isResumed: Attempts(journal) == earlier));
        folder.Changed(folder.Journal);
    }

    /// <param name="isResumed">No attempt has begun yet, so one without an end was cut off by a kill.</param>
    private static ExperimentNow Of(Journal journal, bool isResumed)
    {
        var attempts = journal.GuessRamps.Concat(journal.Attempts).ToList();
        Attempt?[] latest = [Last(journal.Attempts), Last(journal.GuessRamps)];
        var current = isResumed ? null : latest.FirstOrDefault(each => each?.End == AttemptEnd.Unfinished);
        var place = current?.Place ?? NextPlace(journal, isResumed);

        var plannedRuns = journal.Automatic is null ? journal.Order.Count : (int?)null;
        var round = journal.Automatic?.Rounds.Count + 1;

        // A ramp that finds a guess has place 0, and is not in the order.
        var configuration = place > 0 ? journal.Order[place.Value - 1] : current?.Configuration;
        return new ExperimentNow(place, plannedRuns, round, configuration, LeftMs(journal, place))
        {
            Attempts = [.. attempts.Where(each => !ReferenceEquals(each, current)).Select(Describe)],
        };
    }

    private static Attempt? Last(IReadOnlyList<Attempt> attempts) => attempts is [.., var last] ? last : null;

    /// <summary>A place whose tries are used up stays open, and is passed over until a resume.</summary>
    private static int? NextPlace(Journal journal, bool isResumed)
    {
        var from = isResumed ? 0 : Last(journal.Attempts)?.Place ?? 0;
        return journal.OpenPlaces().Where(place => place >= from).Cast<int?>().FirstOrDefault();
    }

    private static double? LeftMs(Journal journal, int? place)
    {
        if (place is null)
            return null;
        if (journal.Automatic is { } course)
            return Math.Max(0, (course.Within - journal.Used).TotalMilliseconds);

        var valid = journal.Attempts.Where(attempt => attempt.End == AttemptEnd.Valid && attempt.Took > TimeSpan.Zero);
        var meanRunMs = valid.Average(attempt => (double?)attempt.Took.TotalMilliseconds);
        var runsLeft = journal.OpenPlaces().Count(open => open >= place);
        return meanRunMs * runsLeft;
    }

    private static AttemptNow Describe(Attempt attempt)
    {
        var isValid = attempt.End == AttemptEnd.Valid;
        var capacity = isValid ? new Capacity(attempt.Capacity, attempt.Reached) : Capacity.Unknown;
        var result = attempt.End switch
        {
            AttemptEnd.Valid => capacity.Sessions is null ? "valid" : Say.Sessions(capacity),
            AttemptEnd.Unfinished => "failed: it was never finished",
            AttemptEnd.Interrupted => "interrupted",
            _ => $"failed: {attempt.Reason}",
        };
        return new AttemptNow(attempt.Folder, attempt.Configuration, isValid, capacity, result);
    }
}
