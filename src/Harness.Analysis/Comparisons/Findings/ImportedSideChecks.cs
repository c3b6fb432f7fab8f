using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Statistics;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>
/// Nobody set the load of production hosts, so two groups of them can differ in more than the change under test.
/// </summary>
internal static class ImportedSideChecks
{
    /// <summary>Two sides have the same load while their users per machine differ by no more than this share.</summary>
    private const double SameLoad = 0.1;

    /// <summary>Two traces hold the same work while the ratio of their operations lies between these.</summary>
    private const double LeastOperationsRatio = 0.8;
    private const double MostOperationsRatio = 1.25;

    /// <summary>Periods that overlap but for this time, or for a quarter of their span, count as the same.</summary>
    private static readonly TimeSpan SamePeriod = TimeSpan.FromMinutes(5);

    private static readonly string[] CpuMetrics = [Metrics.Cpu, Metrics.CpuUsage, Metrics.CpuUtility];

    public static Finding? Few(Side side)
    {
        var unit = side.Configuration.Unit;
        var mostReadings = side.ByMetric.Select(figure => figure.Count()).DefaultIfEmpty().Max();
        if (mostReadings >= LogSample.LeastRuns)
            return null;

        if (mostReadings == 0)
        {
            return Finding.Error(
                "no-valid-run",
                $"The files of {side.Name} hold no figure for a {unit}.",
                "See what `vdi-harness import` finds in them. Folders can be compared only with --replicates days."
            );
        }

        return Finding.Warning(
            mostReadings == 1 ? "single-run" : "too-few-runs",
            $"{side.Name} has each figure from at most {Say.Count(mostReadings, unit)}, "
                + "which gives a ratio but no verdict.",
            $"Export at least {LogSample.LeastRuns} machines, days or traces of each side."
        );
    }

    public static Finding? Observed(Comparison comparison)
    {
        var observed = comparison.Study.Configurations.FirstOrDefault(each =>
            each.Imports is not null && each.Unit is not ("trace" or "test")
        );
        if (observed is null || comparison.Configurations.Count <= 1)
            return null;

        return Finding.Info(
            "observed",
            $"Each {observed.Unit} counts as one run. A verdict says that the two groups differ, and not why. "
                + "It assumes independent machines, and those that share a server are not.",
            "Pair hosts with the same hardware, users and period. --replicates chooses machines or days."
        );
    }

    public static Finding? Load(ComparedPair pair)
    {
        if (MeanSessions(pair.Reference) is not { } theirs || MeanSessions(pair.Side) is not { } ours)
            return null;

        var differs = Math.Abs(ours - theirs) > SameLoad * theirs;
        if (!differs)
            return null;

        return Finding.Warning(
            "different-load",
            $"The average machine of {pair.Side.Name} had {Say.Number(ours)} users, "
                + $"and that of {pair.Reference.Name} {Say.Number(theirs)}, "
                + "so that difference in load is part of every ratio.",
            "Compare hosts or periods with the same number of users."
        );
    }

    /// <summary>One idle machine pulls a geometric mean far down.</summary>
    public static Finding? Uneven(Side side)
    {
        if (side.Configuration.Imports is null)
            return null;

        var uneven = side.ByMetric.Where(figure => IsCpu(figure.Key)).FirstOrDefault(HasOneUnderAQuarter);
        if (uneven is null)
            return null;

        return Finding.Warning(
            "uneven-load",
            $"One {side.Configuration.Unit} of {side.Name} has under a quarter of the usual {uneven.Key}, "
                + "which distorts its means and every ratio.",
            "Leave spare machines and days off out of the export."
        );
    }

    public static Finding? Traces(ComparedPair pair)
    {
        var ratio = MeanOperations(pair.Side) / MeanOperations(pair.Reference);
        if (ratio is not (< LeastOperationsRatio or > MostOperationsRatio))
            return null;

        return Finding.Warning(
            "different-traces",
            $"A trace of {pair.Side.Name} has {Say.FewerOrMore(ratio.Value)} operations "
                + $"than a trace of {pair.Reference.Name}, "
                + "so their times are sums over different amounts of work.",
            "Unless that is the change, cut both to the same activity with --process, --from and --to."
        );
    }

    public static Finding? Periods(ComparedPair pair)
    {
        if (PeriodOf(pair.Reference) is not { } theirs || PeriodOf(pair.Side) is not { } ours)
            return null;

        DateTimeOffset[] starts = [ours.From, theirs.From];
        DateTimeOffset[] ends = [ours.To, theirs.To];
        var shared = ends.Min() - starts.Max();
        var whole = ends.Max() - starts.Min();
        var notShared = whole - shared;
        if (notShared <= whole / 4 || notShared <= SamePeriod)
            return null;

        return Finding.Warning(
            "different-periods",
            $"{pair.Side.Name} covers {Say.Period(ours.From, ours.To)}, "
                + $"and {pair.Reference.Name} {Say.Period(theirs.From, theirs.To)}, "
                + "so anything else that differed between those periods is part of every ratio.",
            "Export the same period of both, or the same hours of the same weekdays."
        );
    }

    public static Finding? Phases(ComparedPair pair)
    {
        var theirs = RecordedPhases(pair.Reference);
        var ours = RecordedPhases(pair.Side);
        if (theirs.Count == 0 || ours.Count == 0 || ours.SetEquals(theirs))
            return null;

        var onOneSideOnly = string.Join(", ", ours.Union(theirs).Except(ours.Intersect(theirs)));
        return Finding.Warning(
            "different-phases",
            $"Only one of {pair.Names} has {onOneSideOnly}, so their logon totals may not cover the same phases.",
            "Export the same logs from both, or go by the phases that both have."
        );
    }

    private static double? MeanSessions(Side side)
    {
        var all = side.Configuration.Imports?.Series ?? [];
        return all.Where(series => series is { Metric: Metrics.Sessions, Role: not Runs.MachineRole.Folder })
            .Average(series => (double?)series.Whole().Mean);
    }

    private static bool IsCpu(string metric) => CpuMetrics.Any(cpu => metric.EndsWith(cpu, StringComparison.Ordinal));

    private static bool HasOneUnderAQuarter(IEnumerable<Reading> readings) =>
        4 * readings.Min(reading => reading.Value) < readings.Average(reading => reading.Value);

    private static double? MeanOperations(Side side)
    {
        var traces = side.Configuration.Imports?.Traces ?? [];
        return traces.Average(import => (double?)import.Trace!.Classes.Sum(kind => kind.Count));
    }

    private static (DateTimeOffset From, DateTimeOffset To)? PeriodOf(Side side)
    {
        var imports = side.Configuration.Imports?.Imports ?? [];
        var timed = imports.Where(import => import is { From: not null, Format: not Import.ProcessMonitor }).ToList();
        if (timed.Count == 0)
            return null;
        return (timed.Min(import => import.From!.Value), timed.Max(import => import.To!.Value));
    }

    private static HashSet<string> RecordedPhases(Side side)
    {
        var logons = side.Configuration.Imports?.Logons ?? [];
        return [.. logons.SelectMany(logon => logon.Phases).Select(phase => phase.Name)];
    }
}
