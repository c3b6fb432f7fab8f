using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Statistics;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Nobody set the load of production hosts, so two groups of them can differ in more than the change under test.</summary>
internal static class ImportedSides
{
    private const double SameLoad = 0.1;

    public static Finding? Few(Side side) =>
        side.ByMetric.Select(figure => figure.Count()).DefaultIfEmpty().Max() switch
        {
            0 => Finding.Error(
                "no-valid-run",
                $"The files of {side.Name} hold no figure for a {side.Configuration.Unit}.",
                "See what `vdi-harness import` finds in them. Folders can be compared only with --replicates days."
            ),
            < LogSample.LeastRuns and var count => Finding.Warning(
                count == 1 ? "single-run" : "too-few-runs",
                $"{side.Name} has each figure from at most {Say.Count(count, side.Configuration.Unit)}, which gives a ratio but no verdict.",
                $"Export at least {LogSample.LeastRuns} machines, days or traces of each side."
            ),
            _ => null,
        };

    public static Finding? Observed(Comparison comparison) =>
        comparison.Study.Configurations.FirstOrDefault(each =>
            each.Imports is not null && each.Unit is not ("trace" or "test")
        )
            is { } side
        && comparison.Configurations.Count > 1
            ? Finding.Info(
                "observed",
                $"Each {side.Unit} counts as one run. A verdict says that the two groups differ, and not why. Machines that share a server are less independent than it assumes.",
                "Pair hosts with the same hardware, users and period. --replicates chooses machines or days."
            )
            : null;

    public static Finding? Load(Pair pair)
    {
        static double? Sessions(Side side) =>
            side
                .Configuration.Imports?.Series.Where(series =>
                    series is { Metric: Metrics.Sessions, Role: not Runs.MachineRole.Folder }
                )
                .Average(series => (double?)series.Whole().Mean);
        return
            (Sessions(pair.Reference), Sessions(pair.Side)) is ({ } theirs, { } ours)
            && Math.Abs(ours - theirs) > SameLoad * theirs
            ? Finding.Warning(
                "different-load",
                $"The average machine of {pair.Side.Name} had {Say.Number(ours)} users, and that of {pair.Reference.Name} {Say.Number(theirs)}, so the ratios hold that difference too.",
                "Compare hosts or periods with the same number of users."
            )
            : null;
    }

    /// <summary>One idle machine pulls a geometric mean far down.</summary>
    public static Finding? Uneven(Side side) =>
        side.Configuration.Imports is not null
        && side
            .ByMetric.Where(figure =>
                figure.Key.EndsWith(Metrics.Cpu, StringComparison.Ordinal)
                || figure.Key.EndsWith(Metrics.CpuUsage, StringComparison.Ordinal)
                || figure.Key.EndsWith(Metrics.CpuUtility, StringComparison.Ordinal)
            )
            .FirstOrDefault(figure =>
                4 * figure.Min(reading => reading.Value) < figure.Average(reading => reading.Value)
            )
            is { } uneven
            ? Finding.Warning(
                "uneven-load",
                $"One {side.Configuration.Unit} of {side.Name} has under a quarter of the usual {uneven.Key}, which distorts its means and every ratio.",
                "Leave spare machines and days off out of the export."
            )
            : null;

    public static Finding? Traces(Pair pair)
    {
        static double? Operations(Side side) =>
            side.Configuration.Imports?.Traces.Average(import =>
                (double?)import.Trace!.Classes.Sum(kind => kind.Count)
            );
        return Operations(pair.Side) / Operations(pair.Reference) is { } ratio and (> 1.25 or < 0.8)
            ? Finding.Warning(
                "different-traces",
                $"A trace of {pair.Side.Name} holds {Say.Change(ratio)} the operations of one of {pair.Reference.Name}, so their times are sums over different amounts of work.",
                "Unless that is the change, cut both to the same activity with --process, --from and --to."
            )
            : null;
    }

    public static Finding? Periods(Pair pair)
    {
        static (DateTimeOffset From, DateTimeOffset To)? Period(Side side) =>
            side
                .Configuration.Imports?.Imports.Where(import =>
                    import is { From: not null, Format: not Import.ProcessMonitor }
                )
                .ToList()
                is [_, ..] timed
                ? (timed.Min(import => import.From!.Value), timed.Max(import => import.To!.Value))
                : null;
        if ((Period(pair.Reference), Period(pair.Side)) is not ({ } theirs, { } ours))
            return null;
        var shared = new[] { ours.To, theirs.To }.Min() - new[] { ours.From, theirs.From }.Max();
        var whole = new[] { ours.To, theirs.To }.Max() - new[] { ours.From, theirs.From }.Min();
        return whole - shared > new[] { whole / 4, TimeSpan.FromMinutes(5) }.Max()
            ? Finding.Warning(
                "different-periods",
                $"{pair.Side.Name} covers {Say.Period(ours.From, ours.To)}, and {pair.Reference.Name} {Say.Period(theirs.From, theirs.To)}, so whatever else differed between those is in the ratios.",
                "Export the same period of both, or the same hours of the same weekdays."
            )
            : null;
    }

    public static Finding? Phases(Pair pair)
    {
        static HashSet<string> Recorded(Side side) =>
            [.. side.Configuration.Imports?.Logons.SelectMany(logon => logon.Phases).Select(phase => phase.Name) ?? []];
        var theirs = Recorded(pair.Reference);
        var ours = Recorded(pair.Side);
        return theirs.Count > 0 && ours.Count > 0 && !ours.SetEquals(theirs)
            ? Finding.Warning(
                "different-phases",
                $"Only one of {pair.Names} has {string.Join(", ", ours.Union(theirs).Except(ours.Intersect(theirs)))}, so their logon totals may not span the same.",
                "Export the same logs from both, or go by the phases that both have."
            )
            : null;
    }
}
