using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Reporting.Charts;

/// <summary>Host counters, as the mean over the machines.</summary>
internal static class CounterCharts
{
    private const int PointsOverTime = 120;

    private static readonly (string Title, MachineRole Role, string[] Metrics)[] Groups =
    [
        ("CPU", MachineRole.SessionHost, [Metrics.Cpu, Metrics.CpuUser, Metrics.CpuPrivileged, Metrics.CpuUtility]),
        ("Memory", MachineRole.SessionHost, [Metrics.Memory]),
        ("Disk", MachineRole.SessionHost, [Metrics.DiskWrites, Metrics.DiskReads]),
        ("Network", MachineRole.SessionHost, [Metrics.NetworkSent, Metrics.NetworkReceived]),
        ("Physical CPU", MachineRole.PhysicalHost, [Metrics.Cpu, Metrics.CpuCores, Metrics.CpuUsage]),
        ("Waiting for a CPU", MachineRole.VirtualMachine, [Metrics.CpuReady, Metrics.CpuCoStop]),
        ("Datastores", MachineRole.PhysicalHost, [Metrics.DiskWrites, Metrics.DiskReads]),
        ("Datastore latency", MachineRole.PhysicalHost, [Metrics.DiskWriteLatency, Metrics.DiskReadLatency]),
    ];

    public static IEnumerable<Chart> Of(RunResult result)
    {
        foreach (var (title, role, wanted) in Groups)
        {
            var metrics = Array.FindAll(wanted, metric => Curve.Counter(result, metric, role).Any());
            if (metrics.Length == 0)
                continue;

            var unit = Counter.Named(metrics[0]).Unit;
            var (timeLabel, timeUnit) = Chart.TimeAxis(result.MeasuredUntilMs);
            var byLoad = new Chart($"{title} against load", "Active sessions", unit, wide: false);
            var byTime = new Chart($"{title} over time", timeLabel, unit, wide: false);
            DwellCharts.ShadeCount(byTime, result, timeUnit);
            for (var i = 0; i < metrics.Length; i++)
            {
                var curve = new Curve([.. Curve.Counter(result, metrics[i], role)], Enumerable.Average);
                var label = Counter.Named(metrics[i]).Label;
                byLoad.Line(label, curve.AgainstLoad(), i);
                byTime.Line(label, curve.OverTime(timeUnit, result.MeasuredUntilMs / PointsOverTime), i);
            }
            if (result.Capacity is { Reached: true, Sessions: { } capacity })
                byLoad.Plot.Add.VerticalLine(capacity, 1, Chart.Ink);

            double? top = unit == "%" ? Chart.TopOfPercent : null;
            // A dwell has only two loads, and its logons weigh on the lower one.
            if (result.Dwell is null)
                yield return byLoad.FromZero(top);
            yield return byTime.FromZero(top);
        }
    }
}
