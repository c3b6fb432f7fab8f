using Harness.Analysis.Findings;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Differences in how two configurations were tested, which pass for differences in what was tested.</summary>
internal static class UnlikeRuns
{
    private const double SameRate = 0.02;

    /// <summary>The checks that bear on which of the two carries more, and so on a sizing too.</summary>
    public static IReadOnlyList<Func<ComparedPair, Finding?>> OfCapacity { get; } =
    [Tool, UnknownTool, Test, Probe, Threshold, Workload, LaunchRate];

    public static Finding? Tool(ComparedPair pair)
    {
        var tools = pair
            .Runs.Where(run => run.Tool is not null)
            .Select(run => $"{run.Tool} {run.ToolVersion}".Trim())
            .Distinct(StringComparer.OrdinalIgnoreCase)
            .ToList();
        var shareNoFigure = pair.Tests.Count == 0 && tools.Count > 1;
        if (!pair.Mismatches.Contains(Mismatch.Tool) && !shareNoFigure)
            return null;

        return Finding.Warning(
            "different-tool",
            $"{pair.Names} were measured by different tools ({string.Join(", ", tools.Order())}). "
                + "Each tool has its own workload and its own meaning of capacity, "
                + "so there is no ratio and no verdict.",
            "Measure both with one tool."
        );
    }

    public static Finding? UnknownTool(ComparedPair pair)
    {
        var runs = pair.Runs.Where(run => run.Capacity.Sessions is not null).ToList();
        var unknown = runs.Count(run => run.Tool is null);
        if (unknown == 0 || unknown == runs.Count)
            return null;

        return Finding.Warning(
            "unknown-tool",
            $"For {unknown} of the {runs.Count} runs of {pair.Names}, the tool that measured them is not known. "
                + "If the other runs used a different tool, the capacities cannot be compared.",
            "Name it in a column 'tool' of the results CSV."
        ) with
        {
            Doubt = $"{pair.Names} may have been measured by different tools",
        };
    }

    public static Finding? Test(ComparedPair pair)
    {
        if (!pair.Mismatches.Contains(Mismatch.Test))
            return null;

        var tests = pair.Runs.Select(run => run.Test).Distinct().Order().Select(Comparability.NameOf);
        return Finding.Warning(
            "different-test",
            $"{pair.Names} had different kinds of test ({string.Join(", ", tests)}), "
                + "so their capacities are not compared, and no figure has a verdict.",
            "Give both the same `test`. "
                + "Only ramps and dwells look for the capacity, and a ramp reads about 8% lower than a dwell."
        );
    }

    public static Finding? Probe(ComparedPair pair)
    {
        if (!pair.Mismatches.Contains(Mismatch.Probe))
            return null;

        return Finding.Warning(
            "different-probe",
            $"{pair.Names} ran different probes, so their capacities and responses are not compared.",
            "Use the same probe.scale and probe.version. Agents of version 0.1.0 have only probe version 1."
        );
    }

    public static Finding? Threshold(ComparedPair pair)
    {
        var rules = pair
            .Reference.Results.Concat(pair.Side.Results)
            .Select(result => (result.Run.Setup.Limits, result.Run.Setup.VsiMax));
        if (rules.Distinct().Count() <= 1)
            return null;

        return Finding.Warning(
            "different-threshold",
            $"{pair.Names} were judged by different limits.",
            "Use the same limits and vsimax settings, or compare with --threshold-ms."
        ) with
        {
            Doubt = $"{pair.Names} were judged by different limits",
        };
    }

    public static Finding? Workload(ComparedPair pair)
    {
        if (!pair.Mismatches.Contains(Mismatch.Workload))
            return null;

        var consequence = pair.IsExperiment
            ? "A verdict tells what the change of workload costs, and is no reason to recommend either."
            : "There is no verdict.";
        var remedy = pair.IsExperiment
            ? "Size from the configuration whose workload is most like your users' work: name it in --reference."
            : "Use the same workload. "
                + "If the workload is what you are testing, make both configurations of one experiment.";
        return Finding.Warning(
            "different-workload",
            $"{pair.Names} ran different workloads, or probed at different rates, "
                + $"so a session is not the same load in both. {consequence}",
            remedy
        );
    }

    public static Finding? LaunchRate(ComparedPair pair)
    {
        var rates = pair.Runs.Select(run => run.Result?.Run.Setup.LaunchesPerMinute).OfType<double>().ToList();
        if (rates.Count == 0 || rates.Max() <= (1 + SameRate) * rates.Min())
            return null;

        return Finding.Warning(
            "different-launch-rate",
            $"{pair.Names} launched from {Say.Number(rates.Min())} to {Say.Number(rates.Max())} sessions a minute; "
                + "logons are load too, so the slower ramp may show a higher capacity.",
            "Keep ramp.over in proportion to ramp.sessions."
        ) with
        {
            Doubt = $"{pair.Names} logged their sessions on at different rates",
        };
    }

    public static Finding? PhysicalHosts(ComparedPair pair)
    {
        var hostCounts = pair.Runs.Select(run => run.PhysicalHosts).OfType<int>().Distinct();
        if (hostCounts.Count() <= 1)
            return null;

        return Finding.Warning(
            "different-host-count",
            $"{pair.Names} loaded different numbers of physical hosts, "
                + "so the capacity ratio compares totals, and not single hosts.",
            "Go by the recommendation and the sizing, which are for one physical host."
        );
    }

    public static Finding? Dwells(ComparedPair pair)
    {
        if (!HasDwells(pair) || pair.Mismatches.Contains(Mismatch.Test))
            return null;

        return Finding.Info(
            "dwells-compare-capacity",
            "A dwell keeps each configuration at its own capacity, so logons, timers and counters are not compared.",
            "For those, use test: ramp, or a steady test at one load."
        );
    }

    public static Finding? Ramps(ComparedPair pair)
    {
        var hasRecordedRuns = pair.Side.Results.Any(result => result.End is not null);
        if (!hasRecordedRuns || HasDwells(pair) || pair.Side.HasSameRampsAs(pair.Reference))
            return null;

        return Finding.Info(
            "different-ramps",
            $"The ramps of {pair.Names} differ or stopped early, so whole-run averages are not compared.",
            "For those, give every configuration the same ramp, with ramp.stop_early: false."
        );
    }

    private static bool HasDwells(ComparedPair pair) => pair.Runs.Any(run => run.Test == TestKind.Dwell);
}
