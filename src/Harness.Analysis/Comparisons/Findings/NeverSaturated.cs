using Harness.Analysis.Findings;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Runs whose capacity is only a lower bound. What to do about it depends on why it is.</summary>
internal static class NeverSaturated
{
    public const string Id = "not-reached";

    public static Finding? Check(Study study)
    {
        var affected = study.Configurations.Where(configuration => Bounded(configuration).Count > 0).ToList();
        if (affected.Count == 0)
            return null;

        var counts = affected.Select(DescribeCount);
        var runs = affected.SelectMany(Bounded).ToList();

        // A steady test or a storm is meant to stay below saturation.
        var severity = runs.Exists(run => run.LooksForCapacity) ? Severity.Warning : Severity.Info;
        return new Finding(
            Id,
            severity,
            $"{string.Join(' ', counts)} Such a capacity is only a lower bound, and enters no ratio.",
            RemediesFor(runs)
        );
    }

    public static string RemediesFor(IEnumerable<Replicate> runs) =>
        string.Join(' ', runs.Select(RemedyFor).Distinct().Order(StringComparer.Ordinal));

    private static List<Replicate> Bounded(Configuration configuration) =>
        configuration.WithCapacity.FindAll(run => !run.Capacity.Reached);

    private static string RemedyFor(Replicate run) =>
        run switch
        {
            _ when run.PoolRanOut => "Add desktops to the pool, so that the host saturates first.",
            { Test: TestKind.Dwell } => "Raise ramp.sessions, which is the most that a dwell may log on.",
            { Test: not TestKind.Ramp } => "To find the capacity, make runs with test: ramp.",
            { Result.End: null } => "Test with more sessions.",
            _ => "Raise ramp.sessions, with ramp.over in proportion.",
        };

    private static string DescribeCount(Configuration configuration)
    {
        var bounded = Bounded(configuration);
        var all = Say.Count(configuration.Valid.Count, "run");
        var cause = bounded.Exists(run => run.PoolRanOut) ? ", because the pool ran out of desktops" : "";
        return $"{bounded.Count} of {all} of {configuration.Name} never saturated{cause}.";
    }
}
