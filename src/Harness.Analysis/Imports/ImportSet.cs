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

    /// <summary>A capture has a gap where two points are further apart than this many of its usual intervals.</summary>
    private const int IntervalsInGap = 10;

    private readonly int _oldLogons;

    /// <summary>The first and last phases of a logon, as far as any logon in the events has them.</summary>
    private readonly string[] _outerPhases;

    public ImportSet(IReadOnlyList<Import> imports)
    {
        Imports = imports;
        Series = [.. JoinSeries(imports)];
        Traces = [.. imports.Where(import => import.Trace is not null).DistinctBy(import => import.Trace!.Id)];

        var events = imports.SelectMany(import => import.Events);
        var gathered = LogonBreakdown.Gather(events).ToList();
        FromEvents = LogonBreakdown.Found(gathered);
        Incomplete = [.. gathered.Where(each => each.Logon is null).Select(each => each.Events)];
        var logonsFromEvents = FromEvents.Select(found => found.Logon).ToList();
        _outerPhases = OuterPhasesOf(logonsFromEvents);

        var firstSnapshot = imports.Where(import => import.Format == Import.ControlUp).Min(import => import.From);
        var timedByTools = Once(imports.SelectMany(import => import.Logons));
        var isOld = timedByTools.ToLookup(logon => firstSnapshot - logon.Started > LongestSession);
        _oldLogons = isOld[true].Count();
        Logons = [.. logonsFromEvents, .. isOld[false]];

        var sources = events.Select(happened => happened.Source).ToHashSet();
        LogonFindings = [.. LogonChecks.OfIncomplete(Incomplete), .. LogonChecks.Of(logonsFromEvents, sources)];
    }

    public static ImportSet Empty { get; } = new([]);

    public IReadOnlyList<Import> Imports { get; }

    public IReadOnlyList<Series> Series { get; }

    public IReadOnlyList<Logon> Logons { get; }

    public bool HasLogonsFromEvents => FromEvents.Count > 0;

    /// <summary>The exports that hold a trace.</summary>
    public IReadOnlyList<Import> Traces { get; }

    public IEnumerable<Finding> Findings
    {
        get
        {
            var findings = Imports.SelectMany(import => import.Findings).Concat(LogonFindings);
            return _oldLogons == 0 ? findings : findings.Append(OldLogons());
        }
    }

    /// <summary>The events of logons that were too incomplete to give a time.</summary>
    internal IReadOnlyList<LogonEvents> Incomplete { get; }

    internal IReadOnlyList<Finding> LogonFindings { get; }

    internal IReadOnlyList<(Logon Logon, LogEvent First)> FromEvents { get; }

    /// <summary>
    /// The time of a whole logon. One that is cut off does not count, and an unfinished one only if it raises the mean.
    /// </summary>
    public Spread? WholeLogonMs(IEnumerable<Logon> logons)
    {
        var counted = LowerBounds.Counted(logons.Where(logon => logon.Unfinished || SpansWholeLogon(logon)));
        return Spread.Of(counted.Select(logon => logon.TotalMs));
    }

    /// <summary>
    /// A log that has wrapped cuts the start or the end off older logons, which would then look faster.
    /// </summary>
    private bool SpansWholeLogon(Logon logon)
    {
        var hasOnlyDurations = logon.Phases.All(phase => phase.StartMs is null);
        return hasOnlyDurations || _outerPhases.All(name => logon.Phases.Any(phase => phase.Name == name));
    }

    /// <summary>
    /// A session shows in every snapshot until it ends.
    /// The latest knows the most about its logon, and the first the most about when that was.
    /// </summary>
    public static IEnumerable<Logon> Once(IEnumerable<Logon> sightings) =>
        sightings
            .GroupBy(logon =>
                (logon.User.ToUpperInvariant(), logon.Host?.ToUpperInvariant(), logon.Session, logon.Identity)
            )
            .Select(alike => alike.Last() with { Started = alike.Min(logon => logon.Started) });

    private Finding OldLogons() =>
        Finding.Info(
            "old-logons",
            $"{Say.Count(_oldLogons, "logon")} from over 12 hours before the first snapshot did not count.",
            "Export from the morning on, to see that day's logons."
        );

    private static string[] OuterPhasesOf(List<Logon> logons)
    {
        string[] outer = [PhaseNames.Connection, PhaseNames.PreShell, PhaseNames.Shell];
        var finished = logons.SelectMany(logon => logon.Phases).Where(phase => !phase.Unfinished);
        return [.. outer.Intersect(finished.Select(phase => phase.Name))];
    }

    /// <summary>Makes one series of each counter that one tool recorded in several files.</summary>
    private static IEnumerable<Series> JoinSeries(IReadOnlyList<Import> imports) =>
        from import in imports
        from series in import.Series
        let machine = Names.BareMachine(series.Entity)
        group series by (import.Format, machine, series.Role, series.Metric, series.Instance) into alike
        select alike.Aggregate((known, more) => Join(known, more, alike.Key.Format));

    private static Series Join(Series known, Series more, string format)
    {
        // Snapshots stand alone.
        // A continuous capture covers its whole span, also when a copy of it has lost its seconds.
        var times = known.Points.Select(point => point.AtMs).ToHashSet();
        var spans = format == Import.ControlUp ? [] : Spans(known.Points).ToList();
        bool IsKnown(double atMs) => times.Contains(atMs) || spans.Exists(span => atMs >= span.From && atMs <= span.To);

        var fresh = more.Points.Where(point => double.IsNaN(point.AtMs) || !IsKnown(point.AtMs));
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

        var first = 0;
        for (var i = 1; i <= points.Count; i++)
        {
            if (i < points.Count && points[i].AtMs - points[i - 1].AtMs <= IntervalsInGap * usual)
                continue;
            yield return (points[first].AtMs, points[i - 1].AtMs);
            first = i;
        }
    }
}
