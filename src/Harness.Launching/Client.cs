using Harness.Launching.Processes;
using Harness.Logging;
using Harness.Protocol.Messages;

namespace Harness.Launching;

/// <param name="Meaning">
/// What this exit means if it comes before the session's agent has checked in. <see cref="SessionEnd.Disconnected"/> is
/// the launcher's own loss, and holds at any time.
/// </param>
/// <param name="AgoMs">How long ago the client exited.</param>
public sealed record ClientExit(SessionEnd Meaning, string Detail, double AgoMs = 0);

/// <summary>
/// The launcher's end of one session. What it says is evidence only: a session starts when its agent checks in.
/// </summary>
/// <param name="close">Ends the client within a limit, and gives what went wrong.</param>
public sealed class Client(Task<ClientExit> exited, Func<TimeSpan, Task<string?>> close)
{
    /// <summary>How long a client that closes its session in order gets to end by itself.</summary>
    internal const int GraceMs = 2000;

    internal static readonly TimeSpan ScreenLimit = TimeSpan.FromSeconds(10);

    private bool _hasLoggedOn;

    /// <summary>Completes when the client starts. The stages before that have their own deadlines.</summary>
    public Task Started { get; internal init; } = Task.CompletedTask;

    /// <summary>
    /// Completes when the client has connected. Null if it cannot tell, which is known once it has started.
    /// </summary>
    public Task? Connected { get; internal set; }

    /// <summary>How long before <see cref="Connected"/> completed the client had really connected.</summary>
    public double ConnectedAgoMs { get; internal set; }

    public Task<ClientExit> Exited => exited;

    /// <summary>The client exits when, and only when, its session is over, so its exit confirms a logoff.</summary>
    public bool EndsWithSession { get; internal set; }

    /// <summary>Why a logon that times out now would not be the host's doing, if there is such a reason.</summary>
    public Func<ClientExit?> Excuse { get; internal init; } = () => null;

    /// <summary>Takes a PNG of the session's screen. Null where the connector has no screen.</summary>
    internal Func<Task<byte[]?>>? Screen { get; init; }

    /// <summary>Which session this client belongs to, for the log.</summary>
    internal string Owner { get; set; } = "a session";

    /// <summary>The last lines that the client printed, without secrets.</summary>
    internal Func<string> LastWords { get; init; } = () => "";

    internal Action OnLoggedOn { get; init; } = () => { };

    internal bool HasLoggedOff { get; private set; }

    /// <summary>
    /// What the session shows now, or showed last. Ask before closing it. This never throws, and takes 10 s at most.
    /// </summary>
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

    /// <summary>
    /// The session has ended in order, so its client's last words are not worth logging. Say so before closing it.
    /// </summary>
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

    /// <summary>Gives the way to close a client that is one process.</summary>
    /// <param name="graceMs">How long the process may take to end by itself, before it is killed.</param>
    internal static Func<TimeSpan, Task<string?>> CloserFor(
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
