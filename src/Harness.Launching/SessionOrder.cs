using System.Diagnostics;
using Harness.Protocol.Messages;

namespace Harness.Launching;

/// <summary>One session to open.</summary>
/// <param name="Measured">Gets what the client measures. Each event's time is how long ago it began.</param>
public sealed record SessionOrder(Account Account, int Number, Action<AgentEvent> Measured)
{
    /// <summary>Gets the name of the launcher that took the order, and how many ms ago.</summary>
    public Action<string, double> Taken { get; init; } = (_, _) => { };

    /// <summary>
    /// The client decodes its screen throughout, which costs more. It can then be captured after the logon too.
    /// </summary>
    public bool KeepsScreen { get; init; }

    /// <summary>The session and its account, for the log.</summary>
    internal string Owner => $"session {Number} ({Account})";

    /// <summary>Does one stage of the logon, and reports how long it took.</summary>
    internal async Task<T> StageAsync<T>(string name, Func<Task<T>> stage)
    {
        var start = Stopwatch.GetTimestamp();
        var result = await stage();
        var ms = Stopwatch.GetElapsedTime(start).TotalMilliseconds;
        Measured(new AgentEvent(EventKind.LogonStage, ms, name, ms));
        return result;
    }

    internal Task StageAsync(string name, Func<Task> stage)
    {
        async Task<bool> WithResultAsync()
        {
            await stage();
            return true;
        }

        return StageAsync<bool>(name, WithResultAsync);
    }
}
