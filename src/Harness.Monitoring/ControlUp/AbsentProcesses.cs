using Harness.Analysis.Imports;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.ControlUp;

/// <summary>A process that a snapshot of its machine does not list used no CPU then. Without those zeros, one that ran once would look the busiest.</summary>
internal sealed class AbsentProcesses
{
    private readonly Dictionary<string, (List<double> Moments, HashSet<Series> Known)> _machines = [];

    public IEnumerable<(Series Series, double AtMs, double Value)> Fill(
        IEnumerable<(Series Series, double AtMs, double Value)> values
    )
    {
        foreach (var snapshot in values.GroupBy(value => (value.Series.Entity, value.AtMs)))
        {
            var (moments, known) = _machines.TryGetValue(snapshot.Key.Entity, out var seen)
                ? seen
                : _machines[snapshot.Key.Entity] = ([], []);
            var listed = snapshot
                .Select(value => value.Series)
                .Where(series => series.Metric == Metrics.ProcessShare)
                .ToList();
            var before = listed.FindAll(known.Add).SelectMany(series => moments.Select(ms => (series, ms, 0.0)));
            foreach (
                var value in before
                    .Concat(known.Except(listed).Select(series => (series, snapshot.Key.AtMs, 0.0)))
                    .Concat(snapshot)
            )
            {
                yield return value;
            }

            moments.Add(snapshot.Key.AtMs);
        }
    }
}
