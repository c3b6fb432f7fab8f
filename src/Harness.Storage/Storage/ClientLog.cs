using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>Stores what one session's client measures, as the events of an agent on its launcher.</summary>
internal sealed class ClientLog(int session, RunWriter store)
{
    /// <summary>The ids of clients count down from here, far below those of <see cref="MachineLog"/>.</summary>
    private const int FirstId = -1_000_000;

    private readonly int _id = FirstId - session;

    private long _nextSequence;

    public void Add(AgentEvent happened) =>
        store.InTransaction(() =>
        {
            if (_nextSequence == 0)
                store.SaveAgent(_id, MachineRole.Launcher, session, "", 0);
            var sequence = _nextSequence++;
            store.Append(_id, sequence, [happened]);
        });
}
