using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Differences in how two configurations were tested, which pass for differences in what was tested.</summary>
internal static class UnlikeRuns
{
    private const double SameRate = 0.02;

    public static Finding? Probe(Pair pair) =>
        pair.Side.HasOtherProbeThan(pair.Reference)
            ? Finding.Warning(
                "different-probe",
                $"{pair.Names} ran different probes, so their capacities and responses are not compared.",
                "Use the same probe.scale and probe.version. Agents of version 0.1.0 have only probe version 1."
            )
            : null;

    public static Finding? Threshold(Pair pair) =>
        pair.Reference.Results.Concat(pair.Side.Results)
            .Select(result => (result.Run.Setup.Limits, result.Run.Setup.VsiMax))
            .Distinct()
            .Count() > 1
            ? Finding.Warning(
                "different-threshold",
                $"{pair.Names} were judged by different limits.",
                "Use the same limits and vsimax settings, or compare with --threshold-ms."
            )
            : null;

    public static Finding? Workload(Pair pair) =>
        pair.Side.DiffersFrom(pair.Reference, "workload.steps", "workload.setup", "mix.", "probe.every")
            ? Finding.Warning(
                "different-workload",
                $"{pair.Names} ran different workloads, or probed at different rates, so a session is not the same load in both.",
                "Unless the workload is what you are testing, use the same one."
            )
            : null;

    public static Finding? LaunchRate(Pair pair) =>
        pair
            .Reference.Results.Concat(pair.Side.Results)
            .Select(result => result.Run.Setup.LaunchesPerMinute)
            .OfType<double>()
            .ToList()
            is [_, ..] rates
        && rates.Max() > (1 + SameRate) * rates.Min()
            ? Finding.Warning(
                "different-launch-rate",
                $"{pair.Names} launched from {Say.Number(rates.Min())} to {Say.Number(rates.Max())} sessions a minute; logons are load too, so the slower ramp has an edge.",
                "Keep ramp.over in proportion to ramp.sessions."
            )
            : null;

    public static Finding? PhysicalHosts(Pair pair) =>
        pair.Reference.Configuration.Valid.Concat(pair.Side.Configuration.Valid)
            .Select(run => run.PhysicalHosts)
            .OfType<int>()
            .Distinct()
            .Count() > 1
            ? Finding.Warning(
                "different-host-count",
                $"{pair.Names} loaded different numbers of physical hosts, and capacities are compared as totals.",
                "`size` gives the figures for one host."
            )
            : null;

    public static Finding? Ramps(Pair pair) =>
        pair.Side.Results.Any(result => result.End is not null) && !pair.Side.HasSameRampsAs(pair.Reference)
            ? Finding.Info(
                "different-ramps",
                $"The ramps of {pair.Names} differ or stopped early, so whole-run averages are not compared.",
                "For those, give every configuration the same ramp, with ramp.stop_early: false."
            )
            : null;
}
