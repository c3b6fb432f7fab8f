using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Remote;

/// <summary>
/// One session on a remote launcher. Whatever goes wrong with its client, the controller hears of its exit and its
/// closing.
/// </summary>
internal sealed class HeldSession
{
    /// <summary>A client may need its limit for a stop command or a broker, and then has to be ended.</summary>
    internal static readonly TimeSpan ClosingMargin = TimeSpan.FromSeconds(15);

    private readonly TaskCompletionSource _closed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly int _id;
    private readonly Action<Notice> _tell;
    private readonly Client _client;
    private readonly Task _following;
    private Task<byte[]?>? _screen;

    /// <param name="id">The id of the order that opens the session.</param>
    public HeldSession(int id, Func<Client> open, Action<Notice> tell)
    {
        _id = id;
        _tell = tell;
        _client = Open(open);
        _following = FollowAsync();
    }

    public ClientExit? Excuse() => _client.Excuse();

    public void NoteLoggedOn() => _client.NoteLoggedOn();

    /// <summary>Gives one part of a PNG of the screen. Asking for the first part takes a new picture.</summary>
    public async Task<ScreenPart> CaptureAsync(int offset)
    {
        if (offset == 0 || _screen is null)
            _screen = _client.CaptureScreenAsync();

        var png = await _screen ?? [];
        var end = Math.Min(png.Length, offset + ScreenPart.MostBytes);
        return new ScreenPart(png.Length, png[offset..end]);
    }

    public async Task CloseAsync(CloseOrder closing, TimeProvider time)
    {
        if (closing.HasLoggedOff)
            _client.NoteLoggedOff();

        string? problem = null;
        var fault = await CleanupStep.TryAsync(
            $"Closing the client of order {_id}",
            async () => problem = await _client.CloseAsync(closing.Limit),
            closing.Limit + ClosingMargin,
            time
        );

        _closed.TrySetResult();
        await _following;
        _tell(
            new(_id, NoticeKind.Closed)
            {
                Problem = fault is null ? problem : $"its client could not be closed: {fault}",
                LastWords = closing.HasLoggedOff ? null : _client.LastWords(),
            }
        );
    }

    /// <returns>If the client cannot be started, one that has exited already and says why.</returns>
    private Client Open(Func<Client> open)
    {
        try
        {
            return open();
        }
        catch (Exception error)
        {
            return new(Task.FromResult(Explain(error)), _ => Task.FromResult<string?>(null));
        }
    }

    /// <summary>Tells the controller of the client's start, connection and exit, in that order.</summary>
    private async Task FollowAsync()
    {
        var over = Task.WhenAny(_client.Exited, _closed.Task);
        await Task.WhenAny(_client.Started, over);
        if (_client.Started.IsCompletedSuccessfully)
        {
            _tell(
                new(_id, NoticeKind.Started)
                {
                    TellsConnected = _client.Connected is not null,
                    EndsWithSession = _client.EndsWithSession,
                }
            );
        }

        if (_client.Connected is { } connected)
        {
            await Task.WhenAny(connected, over);
            if (connected.IsCompletedSuccessfully)
                _tell(new(_id, NoticeKind.Connected));
        }

        await over;
        if (_client.Exited.IsCompleted)
            _tell(new(_id, NoticeKind.Exited) { Exit = await ExitAsync() });
    }

    private async Task<ClientExit> ExitAsync()
    {
        try
        {
            return await _client.Exited;
        }
        catch (Exception error)
        {
            // The launcher's own loss, so it never counts against the host.
            return Explain(error) with { Meaning = SessionEnd.Disconnected };
        }
    }

    private ClientExit Explain(Exception error)
    {
        var message = Secrets.Hide(error.Message);
        if (error is RunFailedException)
            return new(SessionEnd.LauncherFailed, message);
        Logs.Launchers.Fault(error, $"The client of order {_id} failed.");
        return new(SessionEnd.LauncherFailed, $"its launcher had an unexpected error, which is in its log: {message}");
    }
}
