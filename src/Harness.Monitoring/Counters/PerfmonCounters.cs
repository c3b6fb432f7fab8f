using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Protocol.Windows;

namespace Harness.Monitoring.Counters;

/// <summary>Chooses those of one Windows machine's columns that are read without being asked for.</summary>
internal sealed class PerfmonCounters
{
    private readonly string _host;
    private readonly ILookup<string, CounterPath> _byName;

    /// <summary>Several counters may give one metric, and the first that the file has is taken for it.</summary>
    private readonly HashSet<(string Metric, string? Instance)> _taken = [];

    private PerfmonCounters(IReadOnlyList<CounterPath> columns)
    {
        _host = columns[0].Host;
        _byName = columns.ToLookup(column => $@"{column.Group}\{column.Name}", StringComparer.OrdinalIgnoreCase);
    }

    public static List<ColumnMapping> Of(IReadOnlyList<CounterPath> columns)
    {
        var machine = new PerfmonCounters(columns);
        return [.. WindowsCounter.All.SelectMany(machine.Map)];
    }

    /// <summary>An adapter or a session that is gone has blank cells, which must not cost the others.</summary>
    private static ColumnMapping OfFilledCells(
        Series series,
        List<CounterPath> columns,
        Func<IEnumerable<double>, double> combine
    )
    {
        double Combine(double[] values) =>
            values.Any(double.IsFinite) ? combine(values.Where(double.IsFinite)) : double.NaN;

        return new ColumnMapping(series, [.. columns.Select(column => column.Column)], Combine);
    }

    private IEnumerable<ColumnMapping> Map(WindowsCounter counter)
    {
        var columns = ColumnsOf(counter);
        if (counter.Group == WindowsCounter.Network && columns.Count > 0)
        {
            var source = columns.Count == 1 ? columns[0].Source : columns[0].AnySource();
            yield return OfFilledCells(SeriesOf(counter, source), columns, values => counter.Scale * values.Sum());
        }

        var total = columns.Find(column => counter.Total is { } name && (name is "" || column.IsOf(name)));
        if (total is null && TotalFromInstances(counter, columns) is { } computedTotal)
            yield return computedTotal;

        // Disks and processes are worth reading one by one. Cores and sessions are too many, unless there is no total.
        var readsEachInstance =
            counter.Group == WindowsCounter.Process
            || counter.Group.EndsWith("Disk", StringComparison.Ordinal)
            || (total is null && counter.Total == "_Total");
        foreach (var column in columns.Where(column => readsEachInstance || column == total))
        {
            var instance = column == total ? null : column.Instance;
            var isFirst = _taken.Add((counter.Metric, instance));
            var series = SeriesOf(counter, column.Source, isFirst ? instance : column.Source);
            yield return ColumnMapping.One(series, column.Column, counter.Scale);
        }
    }

    /// <summary>For processors and input delays, when the file has their instances but no total.</summary>
    private ColumnMapping? TotalFromInstances(WindowsCounter counter, List<CounterPath> columns)
    {
        var instances = columns.FindAll(column =>
            !column.Instance.Contains("_Total", StringComparison.Ordinal) && column.Instance is not ("Max" or "Average")
        );
        var isInputDelay = counter.Metric is Metrics.InputDelay or Metrics.InputDelayMax;
        var isSeveralCpus = counter.Group.StartsWith("Processor", StringComparison.Ordinal) && instances.Count > 1;
        if (!(isInputDelay || isSeveralCpus) || instances.Count == 0 || HasTotal(counter.Metric))
            return null;

        var isFirst = _taken.Add((counter.Metric, null));
        if (!isFirst)
            return null;

        var series = SeriesOf(counter, instances[0].AnySource());
        return OfFilledCells(
            series,
            instances,
            counter.Metric == Metrics.InputDelayMax ? Enumerable.Max : Enumerable.Average
        );
    }

    private bool HasTotal(string metric) =>
        WindowsCounter.All.Any(counter =>
            counter.Metric == metric && ColumnsOf(counter).Exists(column => column.IsOf(counter.Total ?? ""))
        );

    private List<CounterPath> ColumnsOf(WindowsCounter counter) => [.. _byName[$@"{counter.Group}\{counter.Name}"]];

    private Series SeriesOf(WindowsCounter counter, string source, string? instance = null) =>
        new(_host, MachineRole.SessionHost, counter.Metric, source, instance);
}
