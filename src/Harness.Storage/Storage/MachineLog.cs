using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>
/// Stores facts and counters of machines that have no agent to send them. Their ids are negative, and so never an
/// agent's.
/// </summary>
internal sealed class MachineLog(RunWriter store)
{
    private readonly Dictionary<(string Name, MachineRole Role), (int Id, long Next)> _machines = [];

    public void Add(string machine, MachineRole role, IEnumerable<(string Name, string Text)> facts)
    {
        var events = facts.Select(fact => new AgentEvent(EventKind.Fact, 0, fact.Name, Detail: fact.Text));
        Append(machine, role, clockOffsetMs: 0, [.. events]);
    }

    /// <param name="clockOffsetMs">
    /// The offset of the physical hosts' clock. Other machines are stored with none.
    /// </param>
    public void Add(IEnumerable<Sample> samples, double clockOffsetMs = 0)
    {
        foreach (var ofMachine in samples.GroupBy(sample => (sample.Machine, sample.Role)))
        {
            var (machine, role) = ofMachine.Key;
            var offsetMs = role == MachineRole.PhysicalHost ? clockOffsetMs : 0;
            Append(machine, role, offsetMs, [.. ofMachine.Select(AsEvent)]);
        }
    }

    private static AgentEvent AsEvent(Sample sample) =>
        new(EventKind.Counter, sample.AtMs, sample.Metric, sample.Value);

    private void Append(string machine, MachineRole role, double clockOffsetMs, List<AgentEvent> events) =>
        store.InTransaction(() =>
        {
            var unusedId = -1 - _machines.Count;
            var (id, next) = _machines.GetValueOrDefault((machine, role), (unusedId, 0));
            _machines[(machine, role)] = (id, next + events.Count);

            store.SaveAgent(id, role, null, machine, clockOffsetMs);
            store.Append(id, next, events);
        });
}
