using System.Diagnostics;
using Harness.Launching.Processes;
using Harness.Logging;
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

    /// <summary>The client decodes its screen throughout, which costs more. It can then be captured after the logon too.</summary>
    public bool KeepsScreen { get; init; }

    internal string Owner => $"session {Number} ({Account})";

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
    internal static readonly TimeSpan ScreenLimit = TimeSpan.FromSeconds(10);

    private bool _hasLoggedOn;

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

    /// <summary>Null where the connector has no screen.</summary>
    internal Func<Task<byte[]?>>? Screen { get; init; }

    /// <summary>Whose it is, for the log.</summary>
    internal string Owner { get; set; } = "a session";

    /// <summary>The last lines that it printed, without secrets.</summary>
    internal Func<string> LastWords { get; init; } = () => "";

    internal Action OnLoggedOn { get; init; } = () => { };

    internal bool HasLoggedOff { get; private set; }

    /// <summary>What the session shows now, or showed last. Ask before closing it. This never throws, and takes 10 s at most.</summary>
    /// <returns>A PNG, or null when there is no picture.</returns>
    public async Task<byte[]?> CaptureScreenAsync()
    {
        if (Screen is null)
            return null;
        try
        {
            return await Screen().WaitAsync(ScreenLimit);
        }
        catch (Exception error)
        {
            Logs.Clients.Warn($"The client of {Owner} gave no picture of its screen: {error.Message}");
            return null;
        }
    }

    /// <summary>The logon has succeeded, so what was kept for a picture of its screen can go.</summary>
    public void NoteLoggedOn()
    {
        _hasLoggedOn = true;
        OnLoggedOn();
    }

    /// <summary>The session has ended in order, so its client's last words are not worth logging. Say so before closing it.</summary>
    public void NoteLoggedOff() => HasLoggedOff = true;

    /// <returns>Why the session may still be on the host, if there is such a reason.</returns>
    public async Task<string?> CloseAsync(TimeSpan limit)
    {
        var how = exited.IsCompletedSuccessfully ? $"ended by itself: {exited.Result.Detail}" : "was closed by us";
        try
        {
            return await close(limit);
        }
        finally
        {
            if (!HasLoggedOff)
                LogLastWords(how);
        }
    }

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

    private void LogLastWords(string how)
    {
        var when = _hasLoggedOn ? "before its logoff" : "during its logon";
        var words = LastWords();
        var said = words.Length == 0 ? "It printed nothing." : $"Its last words:\n{words}";
        Logs.Clients.Warn($"The client of {Owner}, {when}, {how.TrimEnd('.')}. {said}");
    }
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
