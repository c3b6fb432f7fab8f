using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Protocol.Windows;

namespace Harness.Monitoring.Counters;

/// <summary>Which of one Windows machine's columns are read without being asked for.</summary>
internal static class PerfmonCounters
{
    public static IEnumerable<Pick> Of(IReadOnlyList<CounterPath> columns)
    {
        var taken = new HashSet<(string Metric, string? Instance)>();
        var byName = columns.ToLookup(column => $@"{column.Group}\{column.Name}", StringComparer.OrdinalIgnoreCase);
        bool HasTotal(string metric) =>
            WindowsCounter.All.Any(counter =>
                counter.Metric == metric
                && byName[$@"{counter.Group}\{counter.Name}"].Any(column => column.IsOf(counter.Total ?? ""))
            );
        foreach (var counter in WindowsCounter.All)
        {
            var own = byName[$@"{counter.Group}\{counter.Name}"].ToList();
            Series Named(string source, string? instance) =>
                new(columns[0].Host, MachineRole.SessionHost, counter.Metric, source, instance);

            if (counter.Group == WindowsCounter.Network && own.Count > 0)
            {
                yield return Present(Named(own.Count == 1 ? own[0].Source : own[0].AnySource(), null), own, values =>
                    counter.Scale * values.Sum()
                );
            }

            // Disks and processes are worth reading one by one. Cores and sessions are too many, unless there is no total.
            var total = own.Find(column => counter.Total is { } name && (name is "" || column.IsOf(name)));
            var each =
                counter.Group == WindowsCounter.Process
                || counter.Group.EndsWith("Disk", StringComparison.Ordinal)
                || (total is null && counter.Total == "_Total");
            var parts = own.FindAll(column =>
                !column.Instance.Contains("_Total", StringComparison.Ordinal)
                && column.Instance is not ("Max" or "Average")
            );
            var isWhole =
                counter.Metric is Metrics.InputDelay or Metrics.InputDelayMax
                || (counter.Group.StartsWith("Processor", StringComparison.Ordinal) && parts.Count > 1);
            if (
                total is null
                && isWhole
                && parts.Count > 0
                && !HasTotal(counter.Metric)
                && taken.Add((counter.Metric, null))
            )
            {
                yield return Present(
                    Named(parts[0].AnySource(), null),
                    parts,
                    counter.Metric == Metrics.InputDelayMax ? Enumerable.Max : Enumerable.Average
                );
            }

            foreach (var column in own.Where(column => each || column == total))
            {
                var instance = column == total ? null : column.Instance;
                yield return Pick.One(
                    Named(column.Source, taken.Add((counter.Metric, instance)) ? instance : column.Source),
                    column.Column,
                    counter.Scale
                );
            }
        }
    }

    /// <summary>An adapter or a session that is gone has blank cells, which must not cost the others.</summary>
    private static Pick Present(Series series, List<CounterPath> columns, Func<IEnumerable<double>, double> combine) =>
        new(series, [.. columns.Select(column => column.Column)], values =>
            values.Any(double.IsFinite) ? combine(values.Where(double.IsFinite)) : double.NaN
        );
}
