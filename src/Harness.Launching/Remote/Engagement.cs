using System.Diagnostics;
using System.Text.Json;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Remote;

/// <summary>A remote launcher's part in one run. It keeps each notice until the controller has it, and follows no order twice.</summary>
internal sealed class Engagement : IAsyncDisposable
{
    private const int MostNotices = 1000;

    private static readonly TimeSpan ToClose = TimeSpan.FromSeconds(10);

    private readonly DirectoryInfo _scratch = Directory.CreateTempSubdirectory("vdi-harness-");
    private readonly Stopwatch _clock = Stopwatch.StartNew();
    private readonly HashSet<int> _ordered = [];
    private readonly Dictionary<int, Client> _open = [];
    private readonly List<Task> _closing = [];
    private readonly Queue<Notice> _notices = [];
    private readonly Booking _booking;
    private readonly LaunchSetup _setup;
    private readonly ILauncher _launcher;
    private readonly Func<byte[], string> _unseal;
    private readonly int _capacity;
    private TimeSpan _heardAt;
    private long _noticed;
    private bool _hasSettings,
        _isMonitored,
        _isOver;

    public Engagement(
        Booking booking,
        LauncherOffer offer,
        Func<LaunchSetup, ILauncher> create,
        Func<byte[], string> unseal
    )
    {
        _setup = new(
            booking.Target,
            _scratch.FullName,
            Path.Combine(_scratch.FullName, "agent-settings.json"),
            offer.SecretVariables
        )
        {
            ConnectLimit = booking.ConnectLimit,
            Name = offer.Name,
        };
        (_booking, _launcher, _unseal, _capacity) = (booking, create(_setup), unseal, offer.Capacity);
    }

    public string Run => _booking.Run;

    public bool HasLapsed => _clock.Elapsed - _heardAt > _booking.Lease;

    private double NowMs => _clock.Elapsed.TotalMilliseconds;

    public async Task<Prepared> PrepareAsync(CancellationToken cancel)
    {
        try
        {
            return await _launcher.PrepareAsync(cancel);
        }
        finally
        {
            _heardAt = _clock.Elapsed;
        }
    }

    public Task<Enquiry?> EnquireAsync(SealedAccount account, CancellationToken cancel) =>
        _launcher.EnquireAsync(Unseal(account), cancel);

    public News Follow(Orders orders)
    {
        lock (_open)
        {
            ObjectDisposedException.ThrowIf(_isOver, this);
            _heardAt = _clock.Elapsed;
            SetUpAgents(orders);
            foreach (var opening in orders.Open.Where(opening => _ordered.Add(opening.Id)))
                Open(opening);
            foreach (var closing in orders.Close)
                Close(closing);
            var excuses = _open
                .Select(each => (each.Key, Excuse: each.Value.Excuse()))
                .Where(each => each.Excuse is not null)
                .ToDictionary(each => each.Key, each => each.Excuse!);
            lock (_notices)
            {
                while (_notices.TryPeek(out var notice) && notice.Number <= orders.Heard)
                    _notices.Dequeue();
                return new(NowMs, [.. _notices.Take(MostNotices)], excuses);
            }
        }
    }

    public async ValueTask DisposeAsync()
    {
        lock (_open)
        {
            _isOver = true;
            foreach (var id in _open.Keys.ToList())
                Close(new(id, ToClose));
        }
        await Task.WhenAll(_closing).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await _launcher.DisposeAsync();
        _scratch.Delete(recursive: true);
    }

    private void SetUpAgents(Orders orders)
    {
        if (orders.Settings is { } settings && !_hasSettings)
        {
            PrivateFile.Write(
                _setup.AgentSettings,
                JsonSerializer.SerializeToUtf8Bytes(
                    new AgentSettings(settings.Address, settings.Pin, _unseal(settings.Key)),
                    Wire.Default.AgentSettings
                )
            );
        }

        if (orders.Monitor && !_isMonitored)
            _launcher.StartMonitor();
        (_hasSettings, _isMonitored) = (_hasSettings || orders.Settings is not null, _isMonitored || orders.Monitor);
    }

    /// <summary>Clients read their options line by line, so a line break would add one that nobody allowed.</summary>
    private Account Unseal(SealedAccount account) =>
        (account.Password is null ? null : _unseal(account.Password)) is var password
        && (account.Name + password).AsSpan().IndexOfAny("\r\n\0") < 0
            ? new(account.Name, password)
            : throw new RunFailedException("An account's name or password has a line break.");

    private void Open(Opening opening)
    {
        var id = opening.Id;
        var isLate = NowMs > opening.UntilMs;
        Tell(new(id, isLate ? NoticeKind.Missed : NoticeKind.Opened));
        if (!isLate)
            _ = FollowAsync(id, _open[id] = Start(opening));
    }

    private Client Start(Opening opening)
    {
        try
        {
            return _open.Count < _capacity
                ? _launcher.Open(
                    new(Unseal(opening.Account), opening.Session, measured =>
                        Tell(new(opening.Id, NoticeKind.Measured) { Measured = measured })
                    )
                )
                : throw new RunFailedException("its launcher was full");
        }
        catch (RunFailedException error)
        {
            return new(Task.FromResult(new ClientExit(SessionEnd.LauncherFailed, error.Message)), _ =>
                Task.FromResult<string?>(null)
            );
        }
    }

    private void Close(Closing closing)
    {
        async Task CloseAsync(Client client) =>
            Tell(new(closing.Id, NoticeKind.Closed) { Problem = await client.CloseAsync(closing.Limit) });
        if (_open.Remove(closing.Id, out var client))
            _closing.Add(Task.Run(() => CloseAsync(client)));
    }

    private async Task FollowAsync(int id, Client client)
    {
        if (
            await Task.WhenAny(client.Started, client.Exited) == client.Started
            && client.Started.IsCompletedSuccessfully
        )
        {
            Tell(
                new(id, NoticeKind.Started)
                {
                    TellsConnected = client.Connected is not null,
                    EndsWithSession = client.EndsWithSession,
                }
            );
        }

        if (client.Connected is { } connected && await Task.WhenAny(connected, client.Exited) == connected)
            Tell(new(id, NoticeKind.Connected));
        Tell(new(id, NoticeKind.Exited) { Exit = await client.Exited });
    }

    private void Tell(Notice notice)
    {
        lock (_notices)
            _notices.Enqueue(notice with { Number = ++_noticed, AtMs = NowMs });
    }
}
