using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>Stores what one session's client measures, as the events of an agent on its launcher.</summary>
internal sealed class ClientLog(int session, RunWriter store)
{
    /// <summary>Below the ids of machines.</summary>
    private readonly int _id = -1_000_000 - session;

    private long _next;

    public void Add(AgentEvent happened) =>
        store.InTransaction(() =>
        {
            if (_next == 0)
                store.SaveAgent(_id, MachineRole.Launcher, session, "", 0);
            store.Append(_id, _next++, [happened]);
        });
}
