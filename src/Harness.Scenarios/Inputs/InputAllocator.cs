using Harness.Control.Scenarios;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Inputs;

/// <summary>
/// Gives each session its own rows and secrets. Workloads of a mix that name one file never get the same row.
/// </summary>
internal sealed class InputAllocator
{
    private readonly List<(Workload Workload, int DataRow, int FirstLoopRow)> _sessions = [];
    private readonly Dictionary<Workload, WorkloadInputs> _inputs = new(ReferenceEqualityComparer.Instance);

    /// <param name="workloads">The workload of each session, in order.</param>
    /// <exception cref="Protocol.BadInputException">A file or a secret is missing, or has too little.</exception>
    public InputAllocator(IEnumerable<Workload> workloads)
    {
        var dataRows = new RowCounts();
        var loopRows = new RowCounts();
        foreach (var workload in workloads)
        {
            var dataRow = dataRows.Take(workload.Data);
            var firstLoopRow = loopRows.Take(workload.LoopData);
            _sessions.Add((workload, dataRow, firstLoopRow));
        }

        // Only now is it known how many sessions share each file.
        foreach (var (workload, _, _) in _sessions)
        {
            if (_inputs.ContainsKey(workload))
                continue;
            var dataSessions = dataRows.Taken(workload.Data);
            var loopSessions = loopRows.Taken(workload.LoopData);
            _inputs[workload] = new WorkloadInputs(workload, dataSessions, loopSessions);
        }
    }

    public static InputAllocator Of(Scenario scenario)
    {
        var mix = new WorkloadMix(scenario);
        return new(Enumerable.Range(1, scenario.Ramp.Sessions).Select(session => mix.For(session).Workload));
    }

    /// <summary>The environment variables that no child process may inherit.</summary>
    public static IEnumerable<string> SecretVariables(Workload workload) =>
        workload.Secrets?.Values.Select(source => source.Env).OfType<string>() ?? [];

    /// <param name="session">The session's number, counted from 1.</param>
    public SessionInputs? For(int session)
    {
        var (workload, dataRow, firstLoopRow) = _sessions[session - 1];
        return _inputs[workload].For(dataRow, firstLoopRow);
    }

    /// <summary>How many rows of each file have been given out.</summary>
    private sealed class RowCounts
    {
        private readonly Dictionary<string, int> _taken = new(StringComparer.OrdinalIgnoreCase);

        public int Taken(string? file) => file is null ? 0 : _taken.GetValueOrDefault(Path.GetFullPath(file));

        public int Take(string? file)
        {
            var row = Taken(file);
            if (file is not null)
                _taken[Path.GetFullPath(file)] = row + 1;
            return row;
        }
    }
}
