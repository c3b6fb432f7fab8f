using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Sizing;

/// <summary>Why a density is provisional, and what would make it firm.</summary>
internal sealed record ProvisionalReason(string Clause, string Remedy)
{
    public const string Id = "provisional";

    private const string MakeRamps = "Saturate the host in at least three ramps.";
    private const string MakeDwells = "Make at least three dwells.";

    public static ProvisionalReason GivenNumber { get; } =
        new("the capacity was given as a number, with no runs behind it", MakeRamps);

    /// <param name="findings">Those that bear on this configuration's capacity.</param>
    public static IEnumerable<ProvisionalReason> Of(
        Configuration configuration,
        int density,
        IEnumerable<Finding> findings
    )
    {
        var runs = configuration.WithCapacity;
        if (runs.Exists(run => run.Test == TestKind.Steady))
            yield return new(
                "it rests on a steady test, which tries one load and does not look for the capacity",
                MakeRamps
            );
        if (runs.Exists(run => run.Test == TestKind.Storm))
            yield return new(
                "it rests on a logon storm, which tries a rush of logons and does not look for the capacity",
                MakeRamps
            );

        var searches = runs.FindAll(run => run.Test is TestKind.Ramp or TestKind.Dwell);
        var makeMore = searches.Exists(run => run.Test == TestKind.Dwell) ? MakeDwells : MakeRamps;
        var bounded = searches.FindAll(run => !run.Capacity.Reached);
        if (bounded.Count > 0)
            yield return OfLowerBounds(bounded, searches.Count);
        if (searches.Count is > 0 and < LogSample.LeastRuns)
            yield return new($"it rests on only {Say.Count(searches.Count, "run")}", makeMore);
        if (searches.Count > 0 && NotHeld(configuration, density) is { } failed)
            yield return failed;

        foreach (var doubt in Doubts.Reasons(findings))
            yield return new(doubt, "Fix the causes of the other warnings.");
    }

    /// <summary>
    /// One finding for all, since findings with one id are merged and would keep only the first remedy.
    /// </summary>
    public static Finding? Check(IReadOnlyList<Farm> farms)
    {
        var provisional = farms.Where(farm => farm.Provisional).ToList();
        if (provisional.Count == 0)
            return null;

        var sentences = provisional
            .GroupBy(farm => farm.ProvisionalBecause)
            .Select(alike => $"The density{Whose([.. alike])} is provisional: {alike.Key}.");
        var remedies = provisional.SelectMany(farm => farm.Reasons).Select(each => each.Remedy).Distinct();
        return Finding.Warning(
            Id,
            string.Join(' ', sentences),
            $"{string.Join(' ', remedies)} Before you buy, confirm the density with a steady run."
        );
    }

    private static string Whose(List<Farm> farms) =>
        farms[0].ValidRuns == 0 ? "" : $" of {string.Join(", ", farms.Select(farm => farm.Configuration))}";

    private static ProvisionalReason OfLowerBounds(List<Replicate> bounded, int runs)
    {
        var cause =
            bounded.Count == runs ? "the host never saturated" : $"{bounded.Count} of {runs} runs never saturated";
        if (bounded.Exists(run => run.PoolRanOut))
            cause = "the pool ran out of desktops";

        return new($"{cause}, so the capacity is only a lower bound", NeverSaturated.RemediesFor(bounded));
    }

    /// <summary>
    /// A steady test is not pooled with ramps, but one that failed at this density or below speaks against it.
    /// </summary>
    private static ProvisionalReason? NotHeld(Configuration configuration, int density)
    {
        var reasons =
            from run in configuration.Runs
            where run.Result is { Test: TestKind.Steady, Held: false }
            let load = (double)run.Result!.Hold!.Sessions / (run.PhysicalHosts ?? 1)
            where load <= density
            orderby load, run.Name
            select new ProvisionalReason(
                $"steady test {run.Name} did not hold {Say.Load(load)} users on a host",
                "See that test's report for what went wrong, and raise the headroom until a steady test holds."
            );
        return reasons.FirstOrDefault();
    }
}
