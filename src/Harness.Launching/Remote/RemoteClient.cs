using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Remote;

/// <summary>Where a session can go. It is locked while one is placed.</summary>
/// <param name="Next">Null while no launcher with room answers.</param>
internal sealed record LauncherChoice(Func<RemoteLauncher?> Next, Func<bool> MayHaveRoom, TimeSpan Patience);

/// <summary>A session's client on another machine. It is ordered from a second launcher only when the first has said that it missed the order.</summary>
internal sealed class RemoteClient
{
    private readonly TaskCompletionSource _started = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource _connected = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource<ClientExit> _exited = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource<string?> _closed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly SessionOrder _order;
    private readonly LauncherChoice _launchers;
    private (RemoteLauncher Launcher, int Id, int Outages)? _place;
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
            OnLoggedOn = () => _place?.Launcher.NoteLoggedOn(_place.Value.Id),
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
                _order.Taken(_place!.Value.Launcher.Name, agoMs);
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
                // What cut the launcher off from here may have cut it off from the host too.
                _exited.TrySetResult(
                    wasSilent
                    && notice.Exit!.Meaning
                        is SessionEnd.Refused
                            or SessionEnd.LauncherFailed
                            or SessionEnd.BrokerRefused
                        ? new(
                            SessionEnd.Disconnected,
                            $"{notice.Exit.Detail}, while its launcher was out of reach",
                            agoMs
                        )
                        : notice.Exit! with
                        {
                            AgoMs = agoMs,
                        }
                );
                break;
            case NoticeKind.Closed:
                _lastWords = notice.LastWords ?? "";
                _closed.TrySetResult(notice.Problem);
                break;
        }
    }

    public void Place(RemoteLauncher launcher, int id)
    {
        _place = (launcher, id, launcher.Outages);
        Client.Owner = $"{_order.Owner} on {launcher.Name}";
        Logs.Launchers.Info($"Launcher {launcher.Name} gets {_order.Owner}, as its order {id}.");
        _order.Taken(launcher.Name, 0);
    }

    public void Lose()
    {
        _exited.TrySetResult(
            new(
                SessionEnd.Disconnected,
                $"its launcher {_place?.Launcher.Name} was lost",
                _place?.Launcher.SilentMs ?? 0
            )
        );
        _closed.TrySetResult(null);
    }

    private async Task PlaceAsync()
    {
        try
        {
            for (var waitedMs = 0; !TryPlace(); waitedMs += 100)
            {
                if (waitedMs > _launchers.Patience.TotalMilliseconds || !_launchers.MayHaveRoom())
                    throw new RunFailedException("no launcher with room for it answered");
                await Task.Delay(100);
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

    private Task<byte[]?> CaptureAsync() =>
        _place is var (launcher, id, _) && launcher.IsPrompt
            ? launcher.CaptureAsync(id)
            : Task.FromResult<byte[]?>(null);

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

    private ClientExit? Excuse() =>
        _place is not var (launcher, id, outages) ? null
        : launcher.SilentMs > RemoteLauncher.PromptMs
            ? new(SessionEnd.Disconnected, $"its launcher {launcher.Name} was out of reach", launcher.SilentMs)
        : launcher.Outages > outages
            ? new(SessionEnd.LauncherFailed, $"its launcher {launcher.Name} was out of reach for a while")
        : launcher.ExcuseOf(id);

    /// <summary>A launcher that is out of reach is not waited for. It gets the order later, or closes its clients when its lease lapses.</summary>
    private async Task<string?> CloseAsync(TimeSpan limit)
    {
        lock (_launchers)
            _isClosing = true;
        await _placing;
        if (_place is not var (launcher, id, _))
            return null;
        launcher.Close(new(id, limit, Client.HasLoggedOff));
        for (
            var waitedMs = 0;
            !_closed.Task.IsCompleted
                && launcher.SilentMs < RemoteLauncher.PromptMs
                && waitedMs < 2 * limit.TotalMilliseconds;
            waitedMs += 500
        )
        {
            await Task.WhenAny(_closed.Task, Task.Delay(500));
        }

        return _closed.Task.IsCompleted ? _closed.Task.Result : null;
    }
}
