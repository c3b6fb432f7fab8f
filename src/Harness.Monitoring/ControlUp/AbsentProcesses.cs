using Harness.Analysis.Imports;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.ControlUp;

/// <summary>
/// A process that a snapshot of its machine does not list used no CPU then. Without those zeros, one that ran once
/// would look the busiest.
/// </summary>
internal sealed class AbsentProcesses
{
    private readonly Dictionary<string, Machine> _machines = [];

    /// <summary>Gives the values, and a zero for each process at each moment at which it was not listed.</summary>
    public IEnumerable<SnapshotValue> Fill(IEnumerable<SnapshotValue> values)
    {
        var filled = new List<SnapshotValue>();
        foreach (var snapshot in values.GroupBy(value => (value.Series.Entity, value.AtMs)))
        {
            var (entity, atMs) = snapshot.Key;
            _machines.TryAdd(entity, new Machine([], []));
            var machine = _machines[entity];
            var listed = snapshot
                .Select(value => value.Series)
                .Where(series => series.Metric == Metrics.ProcessShare)
                .ToList();

            foreach (var process in listed)
            {
                var isNew = machine.Processes.Add(process);
                if (isNew)
                    filled.AddRange(machine.Moments.Select(earlier => new SnapshotValue(process, earlier, 0)));
            }

            var absent = machine.Processes.Except(listed);
            filled.AddRange(absent.Select(process => new SnapshotValue(process, atMs, 0)));
            filled.AddRange(snapshot);
            machine.Moments.Add(atMs);
        }

        return filled;
    }

    /// <summary>What the snapshots of one machine have shown so far.</summary>
    private sealed record Machine(List<double> Moments, HashSet<Series> Processes);
}
