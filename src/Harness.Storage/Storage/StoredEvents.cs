using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>
/// Reads all events, of which a large run has millions. Each connection reads on a thread of its own.
/// </summary>
internal static class StoredEvents
{
    /// <summary>A batch is held in memory while it is added.</summary>
    private const int MostBatches = 256;

    /// <param name="connections">They must all see the same events.</param>
    /// <param name="add">Is called in order, on this thread, while the next events are read.</param>
    public static void Read(
        IReadOnlyList<SqliteConnection> connections,
        IReadOnlyCollection<int> agents,
        bool withLogs,
        Action<int, AgentEvent> add
    )
    {
        var scanners = connections.Select(db => new EventScanner(db, withLogs)).ToList();
        var batches = Batches(agents);
        Task<List<EventScanner.Row>> StartScan(int batch) =>
            Task.Run(() => scanners[batch % scanners.Count].Scan(batches[batch].First, batches[batch].Last));

        var ahead = Math.Min(scanners.Count, batches.Count);
        var scans = Enumerable.Range(0, ahead).Select(StartScan).ToList();
        try
        {
            for (var batch = 0; batch < batches.Count; batch++)
            {
                Add(scans[batch].GetAwaiter().GetResult(), add);
                if (scans.Count < batches.Count)
                    scans.Add(StartScan(scans.Count));
            }
        }
        finally
        {
            // After a fault, no scan may outlive its connection. The first fault is the one that is thrown.
            Task all = Task.WhenAll(scans);
            all.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing).GetAwaiter().GetResult();
        }
    }

    private static void Add(List<EventScanner.Row> rows, Action<int, AgentEvent> add)
    {
        foreach (var row in rows)
            add(row.Agent, new(row.Kind, row.AtMs, row.Name, row.Value, row.Outcome, row.Detail));
    }

    /// <summary>
    /// Ranges of agents that leave no number out, so that the events of an unknown agent are noticed.
    /// </summary>
    private static List<(long First, long Last)> Batches(IReadOnlyCollection<int> agents)
    {
        var agentsPerBatch = 1 + (agents.Count / MostBatches);
        var starts = agents.Order().Chunk(agentsPerBatch).Skip(1).Select(batch => (long)batch[0]).ToList();
        var ends = starts.Select(next => next - 1).Append(long.MaxValue);
        return [.. starts.Prepend(long.MinValue).Zip(ends)];
    }
}
