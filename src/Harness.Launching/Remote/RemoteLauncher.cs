using System.Diagnostics;
using System.Text.Json;
using Harness.Logging;
using Harness.Protocol;
using NATS.Client.Core;

namespace Harness.Launching.Remote;

/// <summary>A time in which a launcher did not answer, and which ends now.</summary>
public sealed record Outage(string Launcher, double Ms);

/// <summary>
/// The controller's end of one launcher. It repeats its orders until they are answered, and gives the launcher up for
/// good when it stays silent.
/// </summary>
internal sealed class RemoteLauncher(NatsConnection nats, LauncherInfo info, string run, TimeSpan patience)
    : IDisposable
{
    /// <summary>A silence that is longer than this is an outage, and an order that is older is missed.</summary>
    public const double PromptMs = 3000;

    private const int MostOrders = 500;

    /// <summary>How far the two machines' clocks may drift apart, as a share of the time that passes.</summary>
    private const double MostDrift = 0.001;

    private static readonly TimeSpan AskEvery = TimeSpan.FromMilliseconds(500);

    private readonly Stopwatch _clock = Stopwatch.StartNew();
    private readonly SemaphoreSlim _wake = new(0);
    private readonly Dictionary<int, RemoteClient> _clients = [];
    private readonly Dictionary<int, OpenOrder> _toOpen = [];
    private readonly Dictionary<int, CloseOrder> _toClose = [];
    private readonly HashSet<int> _loggedOn = [];
    private Dictionary<int, ClientExit> _excuses = [];

    /// <summary>What is added to a time on the launcher's clock to get the time on this one.</summary>
    private double _offsetMs = double.PositiveInfinity;

    private double _answeredMs;
    private (double From, double To) _lastOutageMs;
    private long _lastNotice;
    private int _lastOrderId;
    private bool _isAnswering;
    private bool _hasStopped;

    public string Name => info.Name;

    public int Capacity { get; } = int.Parse(info.Capacity);

    public int Sessions => _clients.Count;

    public double SilentMs => NowMs - _answeredMs;

    /// <summary>It has answered so lately that a new order would reach it in time.</summary>
    public bool IsPrompt => _isAnswering && !_hasStopped && SilentMs < PromptMs / 2;

    public bool IsLost { get; private set; }

    public int Outages { get; private set; }

    private double NowMs => _clock.Elapsed.TotalMilliseconds;

    /// <summary>Asks once, since a second enquiry could try a password again.</summary>
    public async Task<T?> AskAsync<T>(string what, object request, TimeSpan limit, CancellationToken cancel)
    {
        try
        {
            var reply = await nats.RequestAsync<byte[], byte[]>(
                    info.Subject(what),
                    JsonSerializer.SerializeToUtf8Bytes(request),
                    replyOpts: new() { Timeout = limit },
                    cancellationToken: cancel
                )
                .AsTask()
                .WaitAsync(limit, cancel);
            var answer = JsonSerializer.Deserialize<Answer<T>>(reply.Data)!;
            if (answer.Problem is null)
                return answer.Value;

            throw new RunFailedException($"Launcher {Name}: {answer.Problem}")
            {
                MayPass = answer.MayPass,
                EndangersAccounts = answer.EndangersAccounts,
            };
        }
        catch (Exception error)
            when (error is NatsException or TimeoutException or JsonException
                || (error is OperationCanceledException && !cancel.IsCancellationRequested)
            )
        {
            throw new RunFailedException(
                $"Launcher {Name} does not answer. See that it runs, and reaches the nats-server."
            )
            {
                MayPass = true,
            };
        }
    }

    public SealedAccount Seal(Account account) => info.Seal(account);

    public byte[] Seal(string secret) => info.Seal(secret);

    public void Open(RemoteClient client, SessionOrder order)
    {
        var account = Seal(order.Account);
        lock (_clients)
        {
            _lastOrderId++;
            var id = _lastOrderId;
            var launcherNowMs = NowMs - _offsetMs;
            _toOpen[id] = new(id, order.Number, account, UntilMs: launcherNowMs + PromptMs, order.KeepsScreen);
            _clients[id] = client;
            client.Place(this, id);
            if (_hasStopped)
                client.Lose();
        }
        Wake();
    }

    public void NoteLoggedOn(int id)
    {
        lock (_clients)
            _loggedOn.Add(id);
    }

    public async Task<byte[]?> CaptureAsync(int id)
    {
        List<byte> png = [];
        ScreenPart part;
        do
        {
            var request = new ScreenRequest(run, id, png.Count);
            part = (await AskAsync<ScreenPart>("screen", request, Client.ScreenLimit, CancellationToken.None))!;
            png.AddRange(part.Bytes);
        } while (part.Bytes.Length > 0 && png.Count < part.Total);
        return part.Total > 0 ? [.. png] : null;
    }

    public void Close(CloseOrder closing)
    {
        lock (_clients)
        {
            if (_hasStopped)
                return;
            _toClose[closing.Id] = closing;
        }
        Wake();
    }

    public ClientExit? ExcuseOf(int id) => _excuses.GetValueOrDefault(id);

    /// <summary>However this ends, none of the launcher's sessions is left waiting for news.</summary>
    /// <param name="standing">What every request says besides its orders.</param>
    public async Task KeepInTouchAsync(
        Func<(SealedSettings? Settings, bool Monitor)> standing,
        Action<Outage> note,
        CancellationToken done
    )
    {
        try
        {
            _answeredMs = NowMs;
            while (!done.IsCancellationRequested && !IsLost)
            {
                var (settings, monitor) = standing();
                await ExchangeAsync(Unanswered(settings, monitor), note, done);
                await ((Task)_wake.WaitAsync(AskEvery, done)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            }
        }
        catch (Exception error)
        {
            IsLost = true;
            Logs.Launchers.Fault(error, $"The controller failed while it followed launcher {Name}.");
            throw;
        }
        finally
        {
            LoseClients();
        }
    }

    /// <summary>Has the next request sent at once, and not after the usual pause.</summary>
    public void Wake()
    {
        if (_wake.CurrentCount == 0)
            _wake.Release();
    }

    public void Dispose() => _wake.Dispose();

    private Orders Unanswered(SealedSettings? settings, bool monitor)
    {
        lock (_clients)
        {
            return new(
                run,
                _lastNotice,
                [.. _toOpen.Values.Take(MostOrders)],
                [.. _toClose.Values.Take(MostOrders)],
                settings,
                monitor
            )
            {
                LoggedOn = [.. _loggedOn],
            };
        }
    }

    private async Task ExchangeAsync(Orders orders, Action<Outage> note, CancellationToken done)
    {
        var reply = await SendAsync(orders, done);
        if (reply is null)
        {
            _isAnswering = false;
            IsLost = SilentMs > patience.TotalMilliseconds;
        }

        // An outage is noted once, at its end.
        var isSilenceOver = reply is not null || IsLost || done.IsCancellationRequested;
        if (SilentMs > PromptMs && isSilenceOver)
        {
            var outcome = IsLost ? $"is given up with its {Sessions} sessions" : "is still counted on";
            Logs.Launchers.Warn($"Launcher {Name} was silent for {SilentMs / 1000:0.#} s, and {outcome}.");
            Outages++;
            note(new(Name, SilentMs));
        }
        if (reply is null)
            return;
        lock (_clients)
            _loggedOn.ExceptWith(orders.LoggedOn);
        Hear(reply);
    }

    /// <returns>Null without an answer.</returns>
    private async Task<OrdersReply?> SendAsync(Orders orders, CancellationToken done)
    {
        try
        {
            return await AskAsync<OrdersReply>("orders", orders, TimeSpan.FromMilliseconds(PromptMs), done);
        }
        catch (RunFailedException error)
        {
            if (_isAnswering)
                Logs.Launchers.Warn(error.Message);
            return null;
        }
        catch (OperationCanceledException)
        {
            return null;
        }
    }

    private void LoseClients()
    {
        lock (_clients)
        {
            _hasStopped = true;
            foreach (var client in _clients.Values)
                client.Lose();
        }
    }

    private void Hear(OrdersReply reply)
    {
        // Delay on the way only adds to the gap between the clocks, so the smallest is the truest, but for their drift.
        var gapMs = NowMs - reply.ClockMs;
        var driftMs = SilentMs * MostDrift;
        _offsetMs = Math.Min(_offsetMs + driftMs, gapMs);

        if (SilentMs > PromptMs)
            _lastOutageMs = (_answeredMs - PromptMs, NowMs + PromptMs);
        _answeredMs = NowMs;
        _isAnswering = true;
        _excuses = reply.Excuses;

        foreach (var notice in reply.Notices.Where(notice => notice.Number > _lastNotice))
        {
            RemoteClient? client;
            lock (_clients)
            {
                _lastNotice = notice.Number;
                _toOpen.Remove(notice.Id);
                client = _clients.GetValueOrDefault(notice.Id);
                if (notice.Kind is NoticeKind.Missed or NoticeKind.Closed)
                {
                    _clients.Remove(notice.Id);
                    _toClose.Remove(notice.Id);
                }
            }

            var atMs = Math.Min(NowMs, notice.AtMs + _offsetMs);
            var wasSilent = atMs > _lastOutageMs.From && atMs < _lastOutageMs.To;
            client?.Hear(notice, agoMs: NowMs - atMs, wasSilent);
        }

        // The launcher may have more notices than fitted into this reply.
        if (reply.Notices.Count >= MostOrders)
            Wake();
    }
}
