using Harness.Protocol.Workloads;

namespace Harness.Protocol.Messages;

public enum AgentRole
{
    Session = 0,
    Monitor = 1,
    LauncherMonitor = 2,
}

/// <param name="Agent">Random for each check-in, so a repeated request is recognised and a second agent is not.</param>
/// <param name="ClockMs">The agent's monotonic clock when it sent this; its events use the same clock.</param>
/// <param name="WallClock">
/// The machine's own time of day at that moment. A monitor that can trace gives it in the machine's time zone.
/// </param>
public sealed record CheckIn(
    string Agent,
    AgentRole Role,
    string User,
    string Machine,
    double ClockMs,
    DateTimeOffset WallClock,
    bool CanTrace = false
)
{
    /// <summary>Absent, like the features, from an agent of the first release.</summary>
    public string? Version { get; init; }

    /// <summary>The <see cref="AgentFeatures"/> that this agent has.</summary>
    public IReadOnlyList<string>? Features { get; init; }

    public bool Has(string feature) => Features?.Contains(feature) == true;
}

/// <param name="Patience">How long the agent goes on without an answer before it ends by itself.</param>
/// <param name="Work">Absent for a monitor, and for a session that came too late and only has to log off.</param>
/// <param name="ListUsers">A monitor sends, with each sample, who is logged on.</param>
public sealed record Assignment(TimeSpan Heartbeat, TimeSpan Patience, SessionWork? Work, bool ListUsers = false);

/// <param name="Baseline">Given to the one session that probes alone before the ramp.</param>
/// <param name="ProgressEvery">The longest that a thinking session may go without a sign of progress.</param>
/// <param name="Keys">Given to a session whose launcher times key presses.</param>
public sealed record SessionWork(
    Workload Workload,
    Probe Probe,
    BaselinePhase? Baseline,
    int Seed,
    TimeSpan ProgressEvery,
    Intranet? Intranet = null,
    int FirstStep = 0,
    KeyToFrame? Keys = null
)
{
    /// <summary>The session's number, from 1.</summary>
    public int Session { get; init; } = 1;

    /// <summary>How long the controller waits for the session to log off. A teardown may take that long.</summary>
    public TimeSpan LogoffLimit { get; init; }

    public SessionInputs? Inputs { get; init; }

    /// <summary>How long to wait for the <see cref="Shell"/>. Without it, the session does not.</summary>
    public TimeSpan? ShellLimit { get; init; }

    /// <summary>After its setup, the session waits to be resumed.</summary>
    public bool StartsPaused { get; init; }

    /// <summary>A resumed session first thinks for a random part of this.</summary>
    public TimeSpan ResumeWithin { get; init; }
}
