using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>Checks each message before a handler sees it. JSON can leave any part of it out.</summary>
internal static class MessageValidation
{
    private const int LongestAgentId = 64;
    private const int LongestName = 256;

    /// <summary>About 30 years. NaN and infinity fail a comparison with it too.</summary>
    private const double LongestTimeMs = 1e12;

    public static bool IsValid(this CheckIn hello) =>
        hello
            is {
                Agent.Length: > 0 and <= LongestAgentId,
                User.Length: <= LongestName,
                Machine.Length: > 0 and <= LongestName
            }
        && Enum.IsDefined(hello.Role)
        && IsTime(hello.ClockMs);

    public static bool IsValid(this EventBatch batch) =>
        batch is { Agent: not null, First: >= 0 and < int.MaxValue, Events.Count: <= EventBatch.MostEvents }
        && IsTime(batch.ClockMs)
        && batch.Events.All(IsValid);

    public static bool IsValid(this HostAnswer answer) =>
        answer is { Agent: not null, Reports: not null } && answer.Reports.All(IsValid);

    private static bool IsValid(AccountReport? report) =>
        report
            is {
                Account: not null,
                Session: null or { State: not null },
                Log: null or { Length: <= AgentLogEntry.TailBytes }
            };

    private static bool IsValid(AgentEvent? happened) =>
        happened is { Name: null or { Length: <= EventBatch.LongestText } }
        && !(happened.Detail?.Length > EventBatch.LongestDetail(happened.Kind))
        && Enum.IsDefined(happened.Kind)
        && Enum.IsDefined(happened.Outcome)
        && IsTime(happened.AtMs)
        && IsTime(happened.Value);

    private static bool IsTime(double ms) => Math.Abs(ms) < LongestTimeMs;
}
