using System.Diagnostics;
using System.Text.Json;
using Harness.Protocol;
using NATS.Client.Core;

namespace Harness.Launching.Remote;

/// <summary>A time in which a launcher did not answer, and which ends now.</summary>
public sealed record Outage(string Launcher, double Ms);

/// <summary>The controller's end of one launcher. It repeats its orders until they are answered, and gives the launcher up for good when it stays silent.</summary>
internal sealed class RemoteLauncher(NatsConnection nats, Presence presence, string run, TimeSpan patience)
    : IDisposable
{
    /// <summary>A silence that is longer than this is an outage, and an order that is older is missed.</summary>
    public const double PromptMs = 3000;

    private const int MostOrders = 500;

    private static readonly TimeSpan AskEvery = TimeSpan.FromMilliseconds(500);

    private readonly Stopwatch _clock = Stopwatch.StartNew();
    private readonly SemaphoreSlim _wake = new(0);
    private readonly Dictionary<int, RemoteClient> _clients = [];
    private readonly Dictionary<int, Opening> _toOpen = [];
    private readonly Dictionary<int, Closing> _toClose = [];
    private Dictionary<int, ClientExit> _excuses = [];
    private double _offsetMs = double.PositiveInfinity,
        _answeredMs;
    private (double From, double To) _lastOutageMs;
    private long _heard;
    private int _orders;
    private bool _answers;

    public string Name => presence.Name;

    public int Capacity { get; } = int.Parse(presence.Capacity);

    public int Sessions => _clients.Count;

    public double SilentMs => NowMs - _answeredMs;

    public bool IsPrompt => _answers && SilentMs < PromptMs / 2;

    public bool IsLost { get; private set; }

    public int Outages { get; private set; }

    private double NowMs => _clock.Elapsed.TotalMilliseconds;

    /// <summary>Asks once, since a second enquiry could try a password again.</summary>
    public async Task<T?> AskAsync<T>(string what, object request, TimeSpan limit, CancellationToken cancel)
    {
        try
        {
            var reply = await nats.RequestAsync<byte[], byte[]>(
                    presence.Subject(what),
                    JsonSerializer.SerializeToUtf8Bytes(request),
                    replyOpts: new() { Timeout = limit },
                    cancellationToken: cancel
                )
                .AsTask()
                .WaitAsync(limit, cancel);
            var answer = JsonSerializer.Deserialize<Answer<T>>(reply.Data)!;
            return answer.Problem is null
                ? answer.Value
                : throw new RunFailedException($"Launcher {Name}: {answer.Problem}")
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

    public SealedAccount Seal(Account account) => presence.Seal(account);

    public byte[] Seal(string secret) => presence.Seal(secret);

    public void Open(RemoteClient client, SessionOrder order)
    {
        var account = Seal(order.Account);
        lock (_clients)
        {
            var id = ++_orders;
            (_toOpen[id], _clients[id]) = (new(id, order.Number, account, NowMs - _offsetMs + PromptMs), client);
            client.Place(this, id);
        }
        Wake();
    }

    public void Close(int id, TimeSpan limit)
    {
        lock (_clients)
            _toClose[id] = new(id, limit);
        Wake();
    }

    public ClientExit? ExcuseOf(int id) => _excuses.GetValueOrDefault(id);

    /// <param name="standing">What every request says besides its orders.</param>
    public async Task KeepInTouchAsync(
        Func<(SealedSettings? Settings, bool Monitor)> standing,
        Action<Outage> note,
        CancellationToken done
    )
    {
        for (_answeredMs = NowMs; !done.IsCancellationRequested && !IsLost; )
        {
            var (settings, monitor) = standing();
            Orders orders;
            lock (_clients)
            {
                orders = new(
                    run,
                    _heard,
                    [.. _toOpen.Values.Take(MostOrders)],
                    [.. _toClose.Values.Take(MostOrders)],
                    settings,
                    monitor
                );
            }

            var asked = AskAsync<News>("orders", orders, TimeSpan.FromMilliseconds(PromptMs), done);
            await ((Task)asked).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            _answers = _answers && asked.IsCompletedSuccessfully;
            IsLost = !asked.IsCompletedSuccessfully && SilentMs > patience.TotalMilliseconds;
            if (SilentMs > PromptMs && (asked.IsCompletedSuccessfully || IsLost || done.IsCancellationRequested))
            {
                Outages++;
                note(new(Name, SilentMs));
            }
            if (asked.IsCompletedSuccessfully)
                Hear(asked.Result!);
            await ((Task)_wake.WaitAsync(AskEvery, done)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
        lock (_clients)
        {
            foreach (var client in _clients.Values)
                client.Lose();
        }
    }

    public void Wake()
    {
        if (_wake.CurrentCount == 0)
            _wake.Release();
    }

    public void Dispose() => _wake.Dispose();

    private void Hear(News news)
    {
        // Delay on the way only adds to the gap between the clocks, so the smallest is the truest, but for their drift.
        _offsetMs = Math.Min(_offsetMs + (SilentMs / 1000), NowMs - news.ClockMs);
        if (SilentMs > PromptMs)
            _lastOutageMs = (_answeredMs - PromptMs, NowMs + PromptMs);
        (_answeredMs, _answers, _excuses) = (NowMs, true, news.Excuses);
        foreach (var notice in news.Notices.Where(notice => notice.Number > _heard))
        {
            RemoteClient? client;
            lock (_clients)
            {
                _heard = notice.Number;
                _toOpen.Remove(notice.Id);
                client = _clients.GetValueOrDefault(notice.Id);
                if (notice.Kind is NoticeKind.Missed or NoticeKind.Closed)
                    _ = (_clients.Remove(notice.Id), _toClose.Remove(notice.Id));
            }
            var atMs = Math.Min(NowMs, notice.AtMs + _offsetMs);
            client?.Hear(notice, NowMs - atMs, atMs > _lastOutageMs.From && atMs < _lastOutageMs.To);
        }
        if (news.Notices.Count >= MostOrders)
            Wake();
    }
}
