using System.Diagnostics;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching;

/// <param name="Meaning">
/// What this exit means if it comes before the session's agent has checked in. <see cref="SessionEnd.Disconnected"/> is
/// the launcher's own loss, and holds at any time.
/// </param>
/// <param name="AgoMs">How old this news is.</param>
public sealed record ClientExit(SessionEnd Meaning, string Detail, double AgoMs = 0);

/// <summary>One session to open.</summary>
/// <param name="Measured">Gets what the client measures. Each event's time is how long ago it began.</param>
public sealed record SessionOrder(Account Account, int Number, Action<AgentEvent> Measured)
{
    /// <summary>Gets the name of the launcher that took it, and how long ago.</summary>
    public Action<string, double> Taken { get; init; } = (_, _) => { };

    internal async Task<T> StageAsync<T>(string name, Func<Task<T>> stage)
    {
        var start = Stopwatch.GetTimestamp();
        var result = await stage();
        var ms = Stopwatch.GetElapsedTime(start).TotalMilliseconds;
        Measured(new AgentEvent(EventKind.LogonStage, ms, name, ms));
        return result;
    }

    internal Task StageAsync(string name, Func<Task> stage) => StageAsync(name, async () =>
        {
            await stage();
            return true;
        });
}

/// <summary>The launcher's end of one session. What it says is evidence only: a session starts when its agent checks in.</summary>
/// <param name="close">Ends it within a limit, and gives what went wrong.</param>
public sealed class Client(Task<ClientExit> exited, Func<TimeSpan, Task<string?>> close)
{
    /// <summary>The stages before the client's own start are over. Those have their own deadlines.</summary>
    public Task Started { get; internal init; } = Task.CompletedTask;

    /// <summary>Null when this client cannot tell. It is known once the client has started.</summary>
    public Task? Connected { get; internal set; }

    /// <summary>How old that news was when it came.</summary>
    public double ConnectedAgoMs { get; internal set; }

    public Task<ClientExit> Exited => exited;

    /// <summary>The client exits when, and only when, its session is over, so its exit confirms a logoff.</summary>
    public bool EndsWithSession { get; internal set; }

    /// <summary>Why a logon that times out now would not be the host's doing, if there is such a reason.</summary>
    public Func<ClientExit?> Excuse { get; internal init; } = () => null;

    /// <returns>Why the session may still be on the host, if there is such a reason.</returns>
    public Task<string?> CloseAsync(TimeSpan limit) => close(limit);

    /// <summary>For a client that is one process.</summary>
    /// <param name="graceMs">How long it may take to end by itself.</param>
    internal static Func<TimeSpan, Task<string?>> Ending(
        ChildProcess process,
        int graceMs = 0,
        Func<TimeSpan, Task<string?>>? stop = null
    ) =>
        async limit =>
        {
            await using var ended = process;
            var problem = stop is null ? null : await stop(limit);
            await Task.WhenAny(process.Exited, Task.Delay(graceMs));
            return problem;
        };
}

/// <summary>A logon that ended before its client was started. The message goes on from "failed: ".</summary>
internal sealed class LaunchException(SessionEnd meaning, string detail) : Exception(detail)
{
    public ClientExit Exit => new(meaning, Message);

    /// <summary>For when it is no session's logon, but a look at the target.</summary>
    public RunFailedException Of(Account account) =>
        new($"The logon of {account} failed: {Message.TrimEnd('.')}.")
        {
            EndangersAccounts = meaning == SessionEnd.Rejected,
        };
}
