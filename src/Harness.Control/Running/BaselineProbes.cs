using Harness.Analysis.Findings;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>The probes that one session has run alone so far.</summary>
internal sealed class BaselineProbes
{
    /// <summary>
    /// A median tolerates a few failed probes. More than this share is a fault, which would make every later probe
    /// count as slow.
    /// </summary>
    private const double MostFailed = 0.2;

    private readonly List<AgentEvent> _probes = [];

    public IReadOnlyList<AgentEvent> All
    {
        get
        {
            lock (_probes)
                return [.. _probes];
        }
    }

    public void Add(AgentEvent probe)
    {
        lock (_probes)
            _probes.Add(probe);
    }

    /// <returns>Why the run cannot go on; null while too few have failed to say so.</returns>
    public Finding? Failure(int planned, string? host)
    {
        var all = All;
        var failed = all.Where(probe => probe.Outcome != Outcome.Ok).ToList();
        if (failed.Count <= MostFailed * planned)
            return null;

        var firstCause = failed[0].Detail?.TrimEnd('.');
        return Finding.Error(
            "baseline-failed",
            $"On the unloaded host {host}, {failed.Count} of {all.Count} probes failed. The first said: {firstCause}.",
            "Log on as a test user, close or turn off what is in the way, "
                + "and run `vdi-harness-agent selftest` there. If the probe was only slow, raise probe.timeout."
        );
    }
}
