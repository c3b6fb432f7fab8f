using Harness.Analysis.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Whether the capacities of a configuration's runs lie as close together as those of sound runs do.</summary>
internal static class RunAgreement
{
    /// <summary>The most that sound runs vary by.</summary>
    private const double SoundSpread = 0.03;

    /// <summary>On a small host they vary by more than that share: by up to about this many sessions.</summary>
    private const double SoundSessions = 0.8;

    /// <summary>An outlier lies this many sound spreads from the other runs.</summary>
    private const double OutlierSoundSpreads = 4;

    /// <summary>An outlier also lies this many of the other runs' own standard deviations from them.</summary>
    private const double OutlierOwnSpreads = 5;

    /// <summary>Sound runs spread by this many times their usual spread in under one set of 500.</summary>
    private const double ScatterSpreads = 2.5;

    public static IEnumerable<Finding> Check(Configuration configuration)
    {
        var runs = Saturated(configuration);
        if (OutlierOf(configuration) is { } outlier)
        {
            runs.RemoveAll(run => ReferenceEquals(run, outlier));
            yield return Outlying(configuration, outlier, runs);
        }

        if (runs.Count >= LogSample.LeastRuns && PerHost(runs).Deviation > ScatterSpreads * UsualSpread(runs))
            yield return Scattered(configuration, runs);
    }

    /// <summary>The one run that lies far from all the others, while those agree.</summary>
    public static Replicate? OutlierOf(Configuration configuration)
    {
        var runs = Saturated(configuration);
        if (runs.Count < LogSample.LeastRuns)
            return null;

        var mean = PerHost(runs).Mean;
        var farthest = runs.MaxBy(run => Distance(run, mean))!;
        var others = runs.FindAll(run => !ReferenceEquals(run, farthest));
        var sample = PerHost(others);
        var tolerated = Math.Max(OutlierSoundSpreads * UsualSpread(others), OutlierOwnSpreads * sample.Deviation);
        return Distance(farthest, sample.Mean) > tolerated ? farthest : null;
    }

    private static Finding Outlying(Configuration configuration, Replicate outlier, List<Replicate> others)
    {
        var far = Say.Load(outlier.CapacityPerHost);
        return Finding.Warning(
            "outlying-run",
            $"Run {outlier.Name} of {configuration.Name} has a capacity of {far}{Scope(configuration)}, "
                + $"while its other {others.Count} runs have {Range(others)}. "
                + $"That one run distorts every mean, interval and ratio of {configuration.Name}.",
            "Look for a mistyped figure, or for what was different in that run. "
                + "Then correct it, or leave it out and repeat it."
        ) with
        {
            Doubt = $"run {outlier.Name} lies far from the others ({far} against {Range(others)})",
        };
    }

    private static Finding Scattered(Configuration configuration, List<Replicate> runs) =>
        Finding.Warning(
            "scattered-runs",
            $"The capacities of the runs of {configuration.Name} scatter from {Range(runs)}{Scope(configuration)}, "
                + "while good runs vary by only 1 to 3%. "
                + "Their interval is wide, so a density from its lower end may be far too low.",
            "Look for what changes between runs, such as other work on the host or its storage, and repeat them."
        ) with
        {
            Doubt = $"the runs scatter from {Range(runs)} sessions",
        };

    private static List<Replicate> Saturated(Configuration configuration) =>
        [
            .. configuration
                .Valid.Where(run => run.HasSaturated)
                .OrderBy(run => run.CapacityPerHost)
                .ThenBy(run => run.Name, StringComparer.Ordinal),
        ];

    private static LogSample PerHost(List<Replicate> runs) => new(runs.Select(run => run.CapacityPerHost!.Value));

    private static double Distance(Replicate run, double meanLog) =>
        Math.Abs(Math.Log(run.CapacityPerHost!.Value) - meanLog);

    private static double UsualSpread(List<Replicate> runs) =>
        Math.Max(SoundSpread, SoundSessions / runs.Average(run => run.Capacity.Sessions!.Value));

    private static string Range(List<Replicate> ascending)
    {
        var lowest = Say.Load(ascending[0].CapacityPerHost);
        var highest = Say.Load(ascending[^1].CapacityPerHost);
        return lowest == highest ? lowest : $"{lowest} to {highest}";
    }

    private static string Scope(Configuration configuration) =>
        configuration.Valid.Any(run => run.PhysicalHosts > 1) ? " for each physical host" : "";
}
