using Harness.Analysis.Lists;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;

namespace Harness.Control.Storage;

/// <summary>
/// Follows a run that is being written, for steering it. Each call reads only the new events, and what is kept of them
/// is bounded. Below the bounds, the baseline and the capacity are those of the whole run.
/// </summary>
internal sealed class RunFollower(string folder)
{
    private const int MostBeforeHold = 100_000;
    private const int MostInHold = 20_000;
    private const int MostSteps = 50_000;

    private const string NewEvents = """
        SELECT sequence, kind, at_ms, name, value, outcome FROM events
        WHERE agent = $agent AND sequence >= $from ORDER BY sequence
        """;

    private readonly Dictionary<int, long> _nextOfAgent = [];
    private readonly HashSet<string> _names = [];
    private readonly List<Response> _baseline = [];

    // These are sampled apart, so that a long hold does not crowd out the ramp.
    private readonly ReservoirSample<Response> _beforeHold = new(MostBeforeHold);
    private readonly ReservoirSample<Response> _inHold = new(MostInHold);
    private readonly ReservoirSample<StepTiming> _steps = new(MostSteps);
    private EventSorter? _events;

    /// <returns>The run so far, without counters, facts, logs or the parts of probes.</returns>
    public Run ReadSoFar() => RunReader.Open(folder, ReadSoFar);

    private Run ReadSoFar(SqliteConnection db)
    {
        var outline = RunOutline.Read(db);
        _events ??= new EventSorter(outline.Run.Setup.Limits.SilentAfter, Keep, Keep);
        _events.Timeline = outline.Run.Timeline!;
        ReadNewEvents(db, outline.Agents, _events);
        return outline.Run with
        {
            Sessions = [.. outline.Run.Sessions.Select(_events.Complete)],
            Responses = [.. _baseline, .. _beforeHold.Kept, .. _inHold.Kept],
            Steps = StepLog.Of(_steps.Kept),
        };
    }

    private void ReadNewEvents(SqliteConnection db, Dictionary<int, EventSorter.Agent> agents, EventSorter events)
    {
        using var query = new SqliteCommand(NewEvents, db);
        var ofAgent = query.Parameters.Add("$agent", SqliteType.Integer);
        var from = query.Parameters.Add("$from", SqliteType.Integer);
        foreach (var (id, agent) in agents)
        {
            if (agent.Session is null || agent.Role == MachineRole.Launcher)
                continue;
            ofAgent.Value = id;
            from.Value = _nextOfAgent.GetValueOrDefault(id);
            using var row = query.ExecuteReader();
            while (row.Read())
            {
                var kind = row.Choice<EventKind>(1);
                if (kind is not (EventKind.LogEvent or EventKind.Fact))
                {
                    var outcome = row.Choice<Outcome>(5);
                    var happened = new AgentEvent(kind, row.GetDouble(2), row.Text(3), row.GetDouble(4), outcome);
                    events.Add(agent, happened);
                }
                _nextOfAgent[id] = row.GetInt64(0) + 1;
            }
        }
    }

    private void Keep(Response response)
    {
        if (response.Phase == Phase.Baseline)
            _baseline.Add(response);
        else if (response.Phase == Phase.Ramp)
            _beforeHold.Add(response);
        else if (response.Phase == Phase.Hold)
            _inHold.Add(response);
    }

    private void Keep(StepTiming step)
    {
        if (step is { Kind: EventKind.Step or EventKind.Timer, IsGroup: false })
            _steps.Add(step with { Name = Intern(step.Name) });
    }

    /// <summary>Each row brings a copy of its name, and a workload has few.</summary>
    private string Intern(string name)
    {
        if (_names.TryGetValue(name, out var known))
            return known;
        if (_names.Count < MostSteps)
            _names.Add(name);
        return name;
    }
}
