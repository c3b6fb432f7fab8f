using Harness.Control.Ingest;
using Harness.Protocol.Messages;

namespace Harness.Control.Explaining;

/// <summary>One host's report of an account, without what belongs to the account's earlier logons.</summary>
internal sealed class HostObservation
{
    /// <summary>A process's start is known only roughly.</summary>
    private const double SlackMs = 1000;

    private readonly MonitorReply _reply;
    private readonly AccountReport _report;
    private readonly double _sinceMs;

    public HostObservation(MonitoredHost host, double launchedMs)
    {
        Host = host;
        _reply = host.Reply!;
        _report = host.Reports[0];
        _sinceMs = launchedMs - SlackMs;

        var recent = AgentLogEntry.Parse(_report.Log ?? "").Where(entry => IsRecent(entry.At));
        Log = [.. recent.SkipWhile(entry => entry.Kind != AgentLogKind.Started)];
    }

    public MonitoredHost Host { get; }

    public HostSession? Session => _report.Session;

    /// <summary>The agent's log. It is empty when no agent started for this logon.</summary>
    public IReadOnlyList<AgentLogEntry> Log { get; }

    /// <summary>The entry that tells how the agent ended, or what it was doing.</summary>
    public AgentLogEntry? LastEntry => Log.LastOrDefault(entry => entry.Kind != AgentLogKind.Note);

    /// <summary>The session was there before this logon.</summary>
    public bool IsLeftover => Session?.LoggedOn is { } loggedOn && !IsRecent(loggedOn);

    /// <summary>
    /// The state of the logon task. One that last fired for an earlier logon did not fire for this one.
    /// </summary>
    public LogonTask? LogonTask =>
        _report.LogonTask is { At: { } at } && !IsRecent(at) ? new(LogonTaskState.NotFired) : _report.LogonTask;

    /// <summary>How long before the host's answer that time was, by the host's own clock.</summary>
    public double? AgeMs(DateTimeOffset? time) => (_reply.Answer.WallClock - time)?.TotalMilliseconds;

    private bool IsRecent(DateTimeOffset time) => _reply.ToRunMs(time) >= _sinceMs;
}
