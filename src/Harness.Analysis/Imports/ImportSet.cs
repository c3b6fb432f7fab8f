using Harness.Analysis.Findings;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using MathNet.Numerics.Statistics;

namespace Harness.Analysis.Imports;

/// <summary>Exports taken together. What several of them hold counts once.</summary>
public sealed class ImportSet
{
    /// <summary>A session that is older than this at the first snapshot logged on under other conditions.</summary>
    private static readonly TimeSpan LongestSession = TimeSpan.FromHours(12);

    private readonly ILookup<bool, Logon> _isOld;
    private readonly string[] _edges;

    public ImportSet(IReadOnlyList<Import> imports)
    {
        Imports = imports;
        Series =
        [
            .. from import in imports
            from series in import.Series
            group (import.Format, series) by (
                import.Format,
                Names.BareMachine(series.Entity),
                series.Role,
                series.Metric,
                series.Instance
            ) into alike
            select alike.Select(each => each.series).Aggregate((known, more) => Join(known, more, alike.Key.Format)),
        ];
        var gathered = LogonBreakdown.Gather(imports.SelectMany(import => import.Events)).ToList();
        FromEvents = LogonBreakdown.Found(gathered);
        Incomplete = [.. gathered.Where(each => each.Logon is null).Select(each => each.Events)];
        var firstSeen = imports.Where(import => import.Format == Import.ControlUp).Min(import => import.From);
        _isOld = Once(imports.SelectMany(import => import.Logons))
            .ToLookup(logon => firstSeen - logon.Started > LongestSession);
        Logons = [.. FromEvents.Select(found => found.Logon), .. _isOld[false]];
        _edges =
        [
            .. new[] { PhaseNames.Connection, PhaseNames.PreShell, PhaseNames.Shell }.Intersect(
                FromEvents
                    .SelectMany(found => found.Logon.Phases)
                    .Where(phase => !phase.Unfinished)
                    .Select(phase => phase.Name)
            ),
        ];
        Traces = [.. imports.Where(import => import.Trace is not null).DistinctBy(import => import.Trace!.Id)];
        LogonFindings =
        [
            .. LogonChecks.OfIncomplete(Incomplete),
            .. LogonChecks.Of(
                [.. FromEvents.Select(found => found.Logon)],
                imports.SelectMany(import => import.Events).Select(happened => happened.Source).ToHashSet()
            ),
        ];
    }

    public static ImportSet Empty { get; } = new([]);

    public IReadOnlyList<Import> Imports { get; }

    public IReadOnlyList<Series> Series { get; }

    public IReadOnlyList<Logon> Logons { get; }

    public bool HasLogonsFromEvents => FromEvents.Count > 0;

    /// <summary>The exports that hold one.</summary>
    public IReadOnlyList<Import> Traces { get; }

    public IEnumerable<Finding> Findings =>
        Imports
            .SelectMany(import => import.Findings)
            .Concat(LogonFindings)
            .Concat(
                !_isOld[true].Any()
                    ? []
                    :
                    [
                        Finding.Info(
                            "old-logons",
                            $"{Say.Count(_isOld[true].Count(), "logon")} from over 12 hours before the first snapshot did not count.",
                            "Export from the morning on, to see that day's logons."
                        ),
                    ]
            );

    /// <summary>Events of logons that gave none.</summary>
    internal IReadOnlyList<LogonEvents> Incomplete { get; }

    internal IReadOnlyList<Finding> LogonFindings { get; }

    internal IReadOnlyList<(Logon Logon, LogEvent First)> FromEvents { get; }

    /// <summary>The time of a whole logon. One that is cut off does not count, and an unfinished one only if it raises the mean.</summary>
    public Spread? WholeLogonMs(IEnumerable<Logon> logons)
    {
        var counted = LowerBounds.Counted(logons.Where(logon => logon.Unfinished || SpansWholeLogon(logon)));
        return Spread.Of(counted.Select(logon => logon.TotalMs));
    }

    /// <summary>A log that has wrapped cuts the start or the end off older logons, which would then look faster.</summary>
    private bool SpansWholeLogon(Logon logon) =>
        logon.Phases.All(phase => phase.StartMs is null)
        || !_edges.Except(logon.Phases.Select(phase => phase.Name)).Any();

    /// <summary>A session shows in every snapshot until it ends. The latest knows the most about its logon, and the first the most about when that was.</summary>
    public static IEnumerable<Logon> Once(IEnumerable<Logon> sightings) =>
        sightings
            .GroupBy(logon =>
                (logon.User.ToUpperInvariant(), logon.Host?.ToUpperInvariant(), logon.Session, logon.Identity)
            )
            .Select(alike => alike.Last() with { Started = alike.Min(logon => logon.Started) });

    private static Series Join(Series known, Series more, string format)
    {
        // Snapshots stand alone. A continuous capture covers its whole span, also when a copy of it has lost its seconds.
        var times = known.Points.Select(point => point.AtMs).ToHashSet();
        var spans = format == Import.ControlUp ? [] : Spans(known.Points).ToList();
        var fresh = more.Points.Where(point =>
            double.IsNaN(point.AtMs)
            || !(times.Contains(point.AtMs) || spans.Exists(span => point.AtMs >= span.From && point.AtMs <= span.To))
        );
        return known with { Points = [.. known.Points.Concat(fresh).OrderBy(point => point.AtMs)] };
    }

    /// <summary>The stretches between gaps that are far longer than the usual interval.</summary>
    private static IEnumerable<(double From, double To)> Spans(IReadOnlyList<SeriesPoint> points)
    {
        var usual = points
            .Zip(points.Skip(1), (earlier, later) => later.AtMs - earlier.AtMs)
            .Where(gap => gap > 0)
            .DefaultIfEmpty()
            .Median();
        for (var (first, i) = (0, 1); i <= points.Count; i++)
        {
            if (i < points.Count && points[i].AtMs - points[i - 1].AtMs <= 10 * usual)
                continue;
            yield return (points[first].AtMs, points[i - 1].AtMs);
            first = i;
        }
    }
}
