using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>What users and their applications used, over time.</summary>
internal static class UsageCharts
{
    private const int MostApplications = 6;
    private const int MostPoints = 120;
    private const double Headroom = 1.15;

    public static IEnumerable<Chart> Of(RunResult result)
    {
        var hasMemory = result.PerUser?.MemoryMb is not null;
        if (hasMemory)
            yield return OfUsers(result, "Memory for each user", "MB", usage => usage.MemoryMb);
        yield return OfUsers(result, "CPU for each user", "% of one core", usage => usage.CpuPercent);
        if (hasMemory && result.Applications.Any(application => application.MemoryMb is not null))
            yield return OfApplications(result);
    }

    private static Chart OfUsers(RunResult result, string title, string unit, Func<SessionUsage, double?> figure)
    {
        var (label, unitMs) = Chart.TimeAxis(result.MeasuredUntilMs);
        var chart = new Chart(title, label, unit, wide: false);
        var moments = new List<(double Time, Spread Users)>();
        foreach (var band in Bands(result))
        {
            if (Spread.Of(band.SelectMany(sample => sample.Sessions).Select(figure)) is { } users)
                moments.Add((band.Average(sample => sample.AtMs) / unitMs, users));
        }
        chart.Line("Mean", moments.Select(moment => (moment.Time, moment.Users.Mean)), 0);
        chart.Line("Highest", moments.Select(moment => (moment.Time, moment.Users.Max)), 1);
        if (result.SaturatedAtMs is { } saturatedAtMs)
            chart.Plot.Add.VerticalLine(saturatedAtMs / unitMs, 1, Chart.Ink).LegendText = "Capacity";
        var highest = moments.Max(moment => moment.Users.Max);
        return chart.FromZero(top: Math.Max(1, Headroom * highest), right: result.MeasuredUntilMs / unitMs);
    }

    private static Chart OfApplications(RunResult result)
    {
        var (label, unitMs) = Chart.TimeAxis(result.MeasuredUntilMs);
        var chart = new Chart("Memory by application", label, "MB for each user")
        {
            Caption = "Each application's memory, divided by all users, whether they have it open or not.",
        };
        var largest = result
            .Applications.Where(application => application.Name != Metrics.OtherApplications)
            .Take(MostApplications)
            .Select(application => application.Name)
            .ToList();
        var bands = Bands(result);
        for (var series = 0; series < largest.Count; series++)
        {
            var name = largest[series];
            chart.Line(name, MemoryPerUser(bands, unitMs, application => application == name), series);
        }
        if (result.Applications.Count > largest.Count)
        {
            var rest = MemoryPerUser(bands, unitMs, application => !largest.Contains(application));
            var line = chart.Line("All others", rest, MostApplications);
            line.LinePattern = LinePattern.Dashed;
        }
        return chart.FromZero(right: result.MeasuredUntilMs / unitMs);
    }

    private static IEnumerable<(double Time, double Mb)> MemoryPerUser(
        List<List<UsageSample>> bands,
        double unitMs,
        Func<string, bool> counts
    )
    {
        foreach (var band in bands)
        {
            var own = band.SelectMany(sample => sample.Applications).Where(usage => counts(usage.Name)).ToList();
            var users = band.Sum(sample => sample.TestUsers);
            if (users == 0 || own.Any(usage => usage.MemoryMb is null))
                continue;
            var totalMb = own.Sum(usage => usage.MemoryMb ?? 0);
            yield return (band.Average(sample => sample.AtMs) / unitMs, totalMb / users);
        }
    }

    /// <summary>Hosts take their samples at different moments. A band is long enough to hold one of each.</summary>
    private static List<List<UsageSample>> Bands(RunResult result)
    {
        var intervalMs = result.Usage.Average(sample => sample.AtMs - sample.FromMs);
        var bandMs = Math.Max(intervalMs, result.MeasuredUntilMs / MostPoints);
        return [.. result.Usage.GroupBy(sample => Math.Floor(sample.AtMs / bandMs)).Select(band => band.ToList())];
    }
}
