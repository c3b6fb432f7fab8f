using Harness.Control.Ingest;
using Harness.Protocol.Messages;

namespace Harness.Control.Explaining;

/// <summary>What is known when a session has failed.</summary>
/// <param name="Hosts">Those whose monitors were asked.</param>
internal sealed record Evidence(double LaunchedMs, IReadOnlyList<MonitoredHost> Hosts)
{
    /// <summary>The hosts from which a session's agent has checked in during this run.</summary>
    public IReadOnlyCollection<string> WorkingHosts { get; init; } = [];

    /// <summary>The last address that sent a wrong key.</summary>
    public string? WrongKeyFrom { get; init; }

    /// <summary>The last address that connected and left without a request, as an agent does that distrusts the certificate.</summary>
    public string? HangUpFrom { get; init; }

    /// <summary>No logon has worked yet, so the run has put no load on any host.</summary>
    public bool IsFirstLogon => WorkingHosts.Count == 0;

    /// <returns>What the host that had this logon says; null when none knows of it.</returns>
    public HostObservation? FindObservation() =>
        Hosts
            .Where(host => host is { HasAnswered: true, Reports.Count: > 0 })
            .Select(host => new HostObservation(host, LaunchedMs))
            .Where(observation => observation.Log.Count > 0 || observation.Session is not null)
            .OrderBy(observation => observation.Log.Count == 0)
            .ThenBy(observation => observation.IsLeftover)
            .FirstOrDefault();
}

/// <summary>One host's report of an account, less what belongs to its earlier logons.</summary>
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

    /// <summary>Empty when no agent started for this logon.</summary>
    public IReadOnlyList<AgentLogEntry> Log { get; }

    /// <summary>How the agent ended, or where it stands.</summary>
    public AgentLogEntry? LastEntry => Log.LastOrDefault(entry => entry.Kind != AgentLogKind.Note);

    public bool IsLeftover => Session?.LoggedOn is { } loggedOn && !IsRecent(loggedOn);

    public LogonTask? LogonTask =>
        _report.LogonTask is { At: { } at } && !IsRecent(at) ? new(LogonTaskState.NotFired) : _report.LogonTask;

    public double? AgeMs(DateTimeOffset? time) => (_reply.Answer.WallClock - time)?.TotalMilliseconds;

    private bool IsRecent(DateTimeOffset time) => _reply.ToRunMs(time) >= _sinceMs;
}
