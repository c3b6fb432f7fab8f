namespace Harness.Protocol.Messages;

public enum QuestionKind
{
    /// <summary>Which of the accounts have a session.</summary>
    List = 0,

    /// <summary>Also their agents' logs, and what the logon task did.</summary>
    Inspect = 1,
    LogOff = 2,
}

/// <summary>A question to a session host's monitor. It comes with each receipt until it is answered.</summary>
/// <param name="Accounts">Test accounts, as the scenario writes them. The monitor tells of no other user.</param>
public sealed record HostQuestion(int Id, QuestionKind Kind, IReadOnlyList<string> Accounts);

/// <param name="WallClock">The host's time of day, by which the reports' times are to be read.</param>
/// <param name="Reports">An account of which the host knows nothing may be left out.</param>
public sealed record HostAnswer(
    string Agent,
    int Question,
    DateTimeOffset WallClock,
    IReadOnlyList<AccountReport> Reports
)
{
    /// <summary>Why the monitor could not look.</summary>
    public string? Failure { get; init; }
}

/// <summary>What a session host knows of one test account.</summary>
public sealed record AccountReport(string Account)
{
    public HostSession? Session { get; init; }

    /// <summary>The end of its agent's log. A user wrote it, so it is only text.</summary>
    public string? Log { get; init; }

    /// <summary>Absent on Linux.</summary>
    public LogonTask? LogonTask { get; init; }

    /// <summary>Why the monitor did not log it off.</summary>
    public string? Refusal { get; init; }
}

/// <param name="State">The system's word, such as "active" or "disconnected".</param>
public sealed record HostSession(string State, DateTimeOffset? LoggedOn, bool HasAgent)
{
    /// <summary>When the desktop's shell started, if it has.</summary>
    public DateTimeOffset? ShellStarted { get; init; }

    /// <summary>A running program whose one job is to show a dialog.</summary>
    public string? Dialog { get; init; }
}

public enum LogonTaskState
{
    /// <summary>It is there, and Windows has no record that it ran for this user.</summary>
    NotFired = 0,

    /// <summary>It is there, and the Task Scheduler's history is off.</summary>
    NoHistory = 1,
    Missing = 2,
    Disabled = 3,
    Fired = 4,
    Failed = 5,
}

/// <summary>The scheduled task that starts the agent, and what it last did for one user.</summary>
public sealed record LogonTask(LogonTaskState State, DateTimeOffset? At = null, uint? Error = null);
