using System.Text.Json;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;
using MathNet.Numerics.Statistics;

namespace Harness.Monitoring.LoginVsi;

/// <summary>The timers of one run. As in our own runs, a logon's figure is a mean and a timer's a median.</summary>
internal sealed class EnterpriseMeasurements
{
    private const int UsualPageSize = 100;

    private static readonly Dictionary<string, Figure> LogonFigures = new()
    {
        ["total_login_time"] = LoadTestFigures.Logon,
        ["connection"] = LoadTestFigures.Phase(PhaseNames.Connection),
        ["user_profile"] = LoadTestFigures.Phase(PhaseNames.UserProfile),
        ["group_policies"] = LoadTestFigures.Phase(PhaseNames.GroupPolicy),
    };

    private readonly HashSet<Measurement> _all = [];
    private readonly HashSet<(double Offset, int Count)> _pages = [];
    private double? _total;

    public DateTimeOffset? First => _all.Min(each => each.At);

    /// <summary>How many measurements are on no saved page. Null when none is known to be.</summary>
    public double? Missing
    {
        get
        {
            var count = _total - Math.Max(_all.Count, Covered());
            return count > 0 ? count : null;
        }
    }

    /// <summary>No page gave the total, and each is as long as a full page usually is.</summary>
    public bool MayLackPages =>
        _total is null && _pages.Count > 0 && _pages.All(page => page.Count % UsualPageSize == 0);

    public IEnumerable<string> UnusedKinds =>
        _all.Where(each => each.Application is null && !LogonFigures.ContainsKey(each.Kind)).Select(each => each.Kind);

    public bool TryAdd(JsonElement item)
    {
        if (item.Text("measurementId") is not { } kind || item.Amount("duration") is not { } ms)
            return false;

        var session = item.Text("userSessionId");
        _all.Add(new Measurement(kind, item.Text("applicationId"), session, item.Timestamp("timestamp"), ms));
        return true;
    }

    public void NotePage(double? total, double? offset, int count)
    {
        _pages.Add((offset ?? 0, count));
        if (total is not null)
            _total = Math.Max(total.Value, _total ?? 0);
    }

    /// <summary>The first pages are of the empty host, so a part of the measurements gives no figure.</summary>
    public List<Reading> Readings(Func<string?, string?> nameOf)
    {
        if (Missing is not null)
            return [];

        var logons =
            from known in LogonFigures
            let times = _all.Where(each => each.Application is null && each.Kind == known.Key).ToList()
            where times.Count > 0
            select new Reading(known.Value, times.Average(each => each.Ms));
        var timers =
            from each in _all
            where each.Application is not null
            group each.Ms by (each.Application, each.Kind) into timer
            let application = GivenFigure.Metric(nameOf(timer.Key.Application)!)
            group timer by $"{application}.{timer.Key.Kind}" into named
            orderby named.Key
            select new Reading(LoadTestFigures.Timer(named.Key), named.SelectMany(times => times).Median());
        return [.. logons, .. timers];
    }

    /// <summary>How far the pages reach from the start without a gap.</summary>
    private double Covered()
    {
        var reach = 0.0;
        foreach (var (offset, count) in _pages.Order())
        {
            if (offset <= reach)
                reach = Math.Max(reach, offset + count);
        }

        return reach;
    }

    private sealed record Measurement(string Kind, string? Application, string? Session, DateTimeOffset? At, double Ms);
}
