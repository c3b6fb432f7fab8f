using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Sizing;

/// <summary>Why a density is provisional, and what would make it firm.</summary>
internal sealed record ProvisionalReason(string Clause, string Remedy)
{
    private const string MakeRamps = "Saturate the host in at least three ramps.";

    public static ProvisionalReason GivenNumber { get; } =
        new("the capacity was given as a number, with no runs behind it", MakeRamps);

    /// <param name="findings">Those that bear on this configuration's capacity.</param>
    public static IEnumerable<ProvisionalReason> Of(Configuration configuration, IEnumerable<Finding> findings)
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

        var ramps = runs.FindAll(run => run.Test == TestKind.Ramp);
        var bounded = ramps.FindAll(run => !run.Capacity.Reached);
        foreach (
            var cause in bounded.Select(OfLowerBound).Distinct().OrderBy(each => each.Remedy, StringComparer.Ordinal)
        )
            yield return cause;
        if (ramps.Count is > 0 and < LogSample.LeastRuns && bounded.Count == 0)
            yield return new($"it rests on only {Say.Count(ramps.Count, "run")}, and runs vary", MakeRamps);

        foreach (var doubt in Doubts.Reasons(findings))
            yield return new(doubt, "Clear up what the other warnings name.");
    }

    /// <summary>One finding for all, since findings with one id are merged and would keep only the first remedy.</summary>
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
            "provisional",
            string.Join(' ', sentences),
            $"{string.Join(' ', remedies)} Before you buy, confirm the density with a steady run."
        );
    }

    private static string Whose(List<Farm> farms) =>
        farms[0].ValidRuns == 0 ? "" : $" of {string.Join(", ", farms.Select(farm => farm.Configuration))}";

    private static ProvisionalReason OfLowerBound(Replicate run)
    {
        var cause = run.Result?.End == RunEnd.PoolExhausted ? "the pool ran out of desktops" : "a run never saturated";
        return new($"{cause}, so the host may carry more", NeverSaturated.RemedyFor(run));
    }
}
