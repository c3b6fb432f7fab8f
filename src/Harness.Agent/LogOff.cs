using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Agent;

/// <summary>Windows can refuse a logoff for a while, as when the logon has not quite ended.</summary>
internal static class LogOff
{
    private const int Tries = 5;

    private static readonly TimeSpan Gap = TimeSpan.FromSeconds(2);

    /// <param name="attempt">Gives null when the logoff has begun, and otherwise the system's error.</param>
    /// <returns>Whether it began. If not, the journal has the error.</returns>
    public static bool Try(Func<string?> attempt, IJournal journal)
    {
        var error = attempt();
        for (var tried = 1; error is not null && tried < Tries; tried++)
        {
            journal.Sleep(Gap, CancellationToken.None);
            error = attempt();
        }

        if (error is null)
            return true;

        var detail = $"Windows refused to log it off {Tries} times, with {error}";
        journal.Record(new AgentEvent(EventKind.LogoffFailed, journal.NowMs, Outcome: Outcome.Failed, Detail: detail));
        return false;
    }
}
