namespace Harness.Protocol.Messages;

/// <summary>The numbers travel on the wire, and the names are stored in runs.</summary>
public enum EventKind
{
    Ready = 0,
    Progress = 1,
    Step = 2,
    Timer = 3,
    ProbePart = 4,
    WarmUpResponse = 5,
    BaselineResponse = 6,
    Response = 7,
    Counter = 8,
    Fact = 9,
    LoggedOff = 10,
    LoggedOn = 11,

    /// <summary>An event of a Windows log, as XML. A failed one says why that log cannot be read.</summary>
    LogEvent = 12,

    /// <summary>The monitor has begun to trace, or says why it could not.</summary>
    Tracing = 13,

    /// <summary>What a launcher did before it started the client, such as asking the broker.</summary>
    LogonStage = 14,

    /// <summary>Timed at the launcher. It is no part of the workload.</summary>
    ClientTimer = 15,

    /// <summary>The system would not end the session, and the detail says why.</summary>
    LogoffFailed = 16,

    /// <summary>The workload ended with a fault of the agent's own, which the detail names.</summary>
    AgentFailed = 17,

    /// <summary>The session has finished its step, and does no work until it is resumed.</summary>
    Paused = 18,
    Resumed = 19,

    /// <summary>A timer around other steps. Those are counted themselves, so its failure is no second one.</summary>
    GroupTimer = 20,

    /// <summary>An optional step that failed, for the reason in the detail. It is neither a failure nor work.</summary>
    Skipped = 21,
}

public enum Outcome
{
    Ok = 0,
    Failed = 1,
    TimedOut = 2,
}

/// <param name="AtMs">When it started, on the sender's monotonic clock.</param>
/// <param name="Value">A duration in milliseconds, or a counter's reading.</param>
/// <param name="Detail">A fact's text, a counter's process, or why something failed.</param>
public sealed record AgentEvent(
    EventKind Kind,
    double AtMs,
    string? Name = null,
    double Value = 0,
    Outcome Outcome = Outcome.Ok,
    string? Detail = null
);

/// <summary>
/// Events numbered from <paramref name="First"/> on. They are sent again until a receipt covers them.
/// </summary>
public sealed record EventBatch(string Agent, double ClockMs, long First, IReadOnlyList<AgentEvent> Events)
{
    public const int MostEvents = 500;
    public const int LongestText = 500;
    public const int LongestXml = 64_000;

    /// <summary>JSON spells a character in up to six bytes, and this many then still fit into a request.</summary>
    public const int MostCharacters = 500_000;

    public static int LongestDetail(EventKind kind) => kind == EventKind.LogEvent ? LongestXml : LongestText;
}

/// <param name="Next">Every event numbered below this is stored.</param>
public sealed record Receipt(long Next, bool LogOff, TraceOrder? Trace = null)
{
    /// <summary>Only for a monitor that has <see cref="AgentFeatures.Questions"/>.</summary>
    public IReadOnlyList<HostQuestion>? Questions { get; init; }

    /// <summary>
    /// Only for a session that has <see cref="AgentFeatures.Pause"/>. It holds until a receipt says otherwise.
    /// </summary>
    public bool Pause { get; init; }
}

/// <summary>What a monitor that has Process Monitor is to do with it. Without an order it does not trace.</summary>
public enum TraceOrder
{
    Record = 0,
    Deliver = 1,
}
