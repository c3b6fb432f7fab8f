using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Remote;

/// <summary>The launchers that a session can go to. This object is locked while a session is placed.</summary>
/// <param name="Next">Gives the launcher for the next session; null while none with room answers.</param>
internal sealed record LauncherChoice(Func<RemoteLauncher?> Next, Func<bool> MayHaveRoom, TimeSpan Patience);

/// <summary>
/// A session's client on another machine. It is ordered from a second launcher only when the first has said that it
/// missed the order.
/// </summary>
internal sealed class RemoteClient
{
    private const int PlacePollMs = 100;
    private const int ClosePollMs = 500;

    private readonly TaskCompletionSource _started = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource _connected = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource<ClientExit> _exited = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource<string?> _closed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly SessionOrder _order;
    private readonly LauncherChoice _launchers;
    private Placement? _place;
    private Task _placing;
    private string _lastWords = "(its launcher did not pass them on; see clients.log there)";
    private bool _isClosing;

    public RemoteClient(SessionOrder order, LauncherChoice launchers)
    {
        _order = order;
        _launchers = launchers;
        Client = new Client(_exited.Task, CloseAsync)
        {
            Owner = order.Owner,
            Started = _started.Task,
            Excuse = Excuse,
            Screen = CaptureAsync,
            OnLoggedOn = () => _place?.Launcher.NoteLoggedOn(_place.OrderId),
            LastWords = () => _lastWords,
        };
        _placing = PlaceAsync();
    }

    public Client Client { get; }

    /// <param name="agoMs">How long ago it happened.</param>
    /// <param name="wasSilent">It happened during an outage of the launcher.</param>
    public void Hear(Notice notice, double agoMs, bool wasSilent)
    {
        switch (notice.Kind)
        {
            case NoticeKind.Missed:
                Logs.Launchers.Warn($"The order for {_order.Owner} came too late, and is given again.");
                _place = null;
                _placing = PlaceAsync();
                break;
            case NoticeKind.Opened:
                _order.Taken(_place!.Launcher.Name, agoMs);
                break;
            case NoticeKind.Started:
                Client.Connected = notice.TellsConnected ? _connected.Task : null;
                Client.EndsWithSession = notice.EndsWithSession;
                _started.TrySetResult();
                break;
            case NoticeKind.Connected:
                Client.ConnectedAgoMs = agoMs;
                _connected.TrySetResult();
                break;
            case NoticeKind.Measured:
                _order.Measured(notice.Measured! with { AtMs = notice.Measured.AtMs + agoMs });
                break;
            case NoticeKind.Exited:
                _exited.TrySetResult(Interpret(notice.Exit!, agoMs, wasSilent));
                break;
            case NoticeKind.Closed:
                _lastWords = notice.LastWords ?? "";
                _closed.TrySetResult(notice.Problem);
                break;
        }
    }

    public void Place(RemoteLauncher launcher, int id)
    {
        _place = new Placement(launcher, id, launcher.Outages);
        Client.Owner = $"{_order.Owner} on {launcher.Name}";
        Logs.Launchers.Info($"Launcher {launcher.Name} gets {_order.Owner}, as its order {id}.");
        _order.Taken(launcher.Name, 0);
    }

    /// <summary>The launcher is given up, and this session with it.</summary>
    public void Lose()
    {
        var launcher = _place?.Launcher;
        var exit = new ClientExit(
            SessionEnd.Disconnected,
            $"its launcher {launcher?.Name} was lost",
            launcher?.SilentMs ?? 0
        );
        _exited.TrySetResult(exit);
        _closed.TrySetResult(null);
    }

    /// <summary>What cut the launcher off from here may have cut it off from the host too.</summary>
    private static ClientExit Interpret(ClientExit exit, double agoMs, bool wasSilent)
    {
        var mayBeNetwork = exit.Meaning is SessionEnd.Refused or SessionEnd.LauncherFailed or SessionEnd.BrokerRefused;
        if (wasSilent && mayBeNetwork)
            return new(SessionEnd.Disconnected, $"{exit.Detail}, while its launcher was out of reach", agoMs);
        return exit with { AgoMs = agoMs };
    }

    private async Task PlaceAsync()
    {
        try
        {
            for (var waitedMs = 0; ; waitedMs += PlacePollMs)
            {
                var isSettled = TryPlace();
                if (isSettled)
                    return;
                if (waitedMs > _launchers.Patience.TotalMilliseconds || !_launchers.MayHaveRoom())
                    throw new RunFailedException("no launcher with room for it answered");
                await Task.Delay(PlacePollMs);
            }
        }
        catch (RunFailedException error)
        {
            _exited.TrySetResult(new(SessionEnd.LauncherFailed, error.Message));
        }
        catch (Exception error)
        {
            _exited.TrySetException(error);
        }
    }

    private Task<byte[]?> CaptureAsync()
    {
        var place = _place;
        if (place is null || !place.Launcher.IsPrompt)
            return Task.FromResult<byte[]?>(null);
        return place.Launcher.CaptureAsync(place.OrderId);
    }

    /// <returns>True when the session has a launcher, or needs none because it is being closed.</returns>
    private bool TryPlace()
    {
        lock (_launchers)
        {
            if (_isClosing)
                _closed.TrySetResult(null);
            else if (_launchers.Next() is { } launcher)
                launcher.Open(this, _order);
            return _isClosing || _place is not null;
        }
    }

    private ClientExit? Excuse()
    {
        if (_place is not { } place)
            return null;

        var launcher = place.Launcher;
        if (launcher.SilentMs > RemoteLauncher.PromptMs)
            return new(SessionEnd.Disconnected, $"its launcher {launcher.Name} was out of reach", launcher.SilentMs);
        if (launcher.Outages > place.OutagesBefore)
            return new(SessionEnd.LauncherFailed, $"its launcher {launcher.Name} was out of reach for a while");
        return launcher.ExcuseOf(place.OrderId);
    }

    /// <summary>
    /// A launcher that is out of reach is not waited for. It gets the order later, or closes its clients when its lease
    /// lapses.
    /// </summary>
    private async Task<string?> CloseAsync(TimeSpan limit)
    {
        lock (_launchers)
            _isClosing = true;
        await _placing;
        if (_place is not { } place)
            return null;

        var launcher = place.Launcher;
        launcher.Close(new(place.OrderId, limit, Client.HasLoggedOff));

        var longestWaitMs = 2 * limit.TotalMilliseconds;
        for (var waitedMs = 0; waitedMs < longestWaitMs; waitedMs += ClosePollMs)
        {
            var isOutOfReach = launcher.SilentMs >= RemoteLauncher.PromptMs;
            if (_closed.Task.IsCompleted || isOutOfReach)
                break;
            await Task.WhenAny(_closed.Task, Task.Delay(ClosePollMs));
        }

        return _closed.Task.IsCompleted ? _closed.Task.Result : null;
    }

    /// <param name="OutagesBefore">How many outages the launcher had had when it got the order.</param>
    private sealed record Placement(RemoteLauncher Launcher, int OrderId, int OutagesBefore);
}
