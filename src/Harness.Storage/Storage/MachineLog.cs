using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>Stores facts and counters of machines that have no agent to send them. Their ids are negative, and so never an agent's.</summary>
internal sealed class MachineLog(RunWriter store)
{
    private readonly Dictionary<(string Name, MachineRole Role), (int Id, long Next)> _machines = [];

    public void Add(string machine, MachineRole role, IEnumerable<(string Name, string Text)> facts) =>
        Append(
            machine,
            role,
            0,
            [.. facts.Select(fact => new AgentEvent(EventKind.Fact, 0, fact.Name, Detail: fact.Text))]
        );

    public void Add(IEnumerable<Sample> samples, double clockOffsetMs = 0)
    {
        foreach (
            var machine in samples.GroupBy(
                sample => (sample.Machine, sample.Role),
                sample => new AgentEvent(EventKind.Counter, sample.AtMs, sample.Metric, sample.Value)
            )
        )
        {
            Append(
                machine.Key.Machine,
                machine.Key.Role,
                machine.Key.Role == MachineRole.PhysicalHost ? clockOffsetMs : 0,
                [.. machine]
            );
        }
    }

    private void Append(string machine, MachineRole role, double clockOffsetMs, List<AgentEvent> events) =>
        store.InTransaction(() =>
        {
            var (id, next) = _machines.GetValueOrDefault((machine, role), (-1 - _machines.Count, 0));
            _machines[(machine, role)] = (id, next + events.Count);
            store.SaveAgent(id, role, null, machine, clockOffsetMs);
            store.Append(id, next, events);
        });
}
