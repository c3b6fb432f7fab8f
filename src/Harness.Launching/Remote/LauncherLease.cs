using System.Text.Json;
using Harness.Launching.Processes;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Remote;

/// <summary>
/// A remote launcher's part in one run. It follows no order twice, and an order that fails does not affect the others.
/// </summary>
internal sealed class LauncherLease : IAsyncDisposable
{
    internal static readonly TimeSpan PrepareLimit = TimeSpan.FromMinutes(2);
    internal static readonly TimeSpan StopLimit = TimeSpan.FromMinutes(1);
    private static readonly TimeSpan CloseLimit = TimeSpan.FromSeconds(10);

    private readonly DirectoryInfo _scratch = Directory.CreateTempSubdirectory("vdi-harness-");
    private readonly HashSet<int> _seenOrders = [];
    private readonly Dictionary<int, HeldSession> _open = [];
    private readonly List<Task> _closing = [];
    private readonly NoticeQueue _notices = new();
    private readonly Booking _booking;
    private readonly LaunchSetup _setup;
    private readonly ILauncher _launcher;
    private readonly Func<byte[], string> _unseal;
    private readonly TimeProvider _time;
    private readonly long _start;
    private readonly int _capacity;
    private double _heardMs;
    private bool _hasSettings;
    private bool _isMonitored;
    private bool _isOver;

    public LauncherLease(
        Booking booking,
        LauncherOffer offer,
        Func<LaunchSetup, ILauncher> create,
        Func<byte[], string> unseal,
        TimeProvider time
    )
    {
        _booking = booking;
        _unseal = unseal;
        _capacity = offer.Capacity;
        _time = time;
        _start = time.GetTimestamp();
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
        _launcher = create(_setup);
    }

    public string Run => _booking.Run;

    /// <summary>The controller has not been heard for longer than the lease.</summary>
    public bool HasLapsed => NowMs - _heardMs > _booking.Lease.TotalMilliseconds;

    private double NowMs => _time.GetElapsedTime(_start).TotalMilliseconds;

    public async Task<Prepared> PrepareAsync(CancellationToken cancel)
    {
        try
        {
            return await _launcher.PrepareAsync(cancel).WaitAsync(PrepareLimit, _time, cancel);
        }
        catch (TimeoutException)
        {
            throw new RunFailedException(
                $"Its client was not ready within {PrepareLimit.TotalSeconds} s. See its log."
            );
        }
        finally
        {
            _heardMs = NowMs;
        }
    }

    public Task<Enquiry?> EnquireAsync(SealedAccount account, CancellationToken cancel) =>
        _launcher.EnquireAsync(Unseal(account), cancel);

    public Task<ScreenPart> CaptureAsync(ScreenRequest request)
    {
        HeldSession? session;
        lock (_open)
            session = _open.GetValueOrDefault(request.Id);
        return session?.CaptureAsync(request.Offset) ?? Task.FromResult(new ScreenPart(0, []));
    }

    public OrdersReply Follow(Orders orders)
    {
        lock (_open)
        {
            ObjectDisposedException.ThrowIf(_isOver, this);
            _heardMs = NowMs;
            SetUpAgents(orders);
            foreach (var opening in orders.Open)
                Open(opening);
            foreach (var id in orders.LoggedOn)
                Try($"Noting the logon of order {id}", () => _open.GetValueOrDefault(id)?.NoteLoggedOn());
            foreach (var closing in orders.Close)
                Close(closing);

            return new(NowMs, _notices.After(orders.Heard), Excuses());
        }
    }

    public async ValueTask DisposeAsync()
    {
        lock (_open)
        {
            _isOver = true;
            foreach (var id in _open.Keys.ToList())
                Close(new(id, CloseLimit));
        }

        await CleanupStep.TryAsync("Closing the clients", () => Task.WhenAll(_closing), StopLimit, _time);
        await CleanupStep.TryAsync("Stopping the connector", () => _launcher.DisposeAsync().AsTask(), StopLimit, _time);
        // The key goes first, in case a client keeps another file of the folder open.
        Try("Removing the agents' key", () => File.Delete(_setup.AgentSettings));
        Try($"Removing {_scratch.FullName}", () => _scratch.Delete(recursive: true));
    }

    private static void Try(string what, Action step)
    {
        try
        {
            step();
        }
        catch (Exception error)
        {
            Logs.Launchers.Fault(error, $"{what} failed.");
        }
    }

    private void SetUpAgents(Orders orders)
    {
        if (orders.Settings is { } settings && !_hasSettings)
        {
            _hasSettings = true;
            Try("Writing the agents' settings", () => WriteSettings(settings));
        }

        if (orders.Monitor && !_isMonitored)
        {
            _isMonitored = true;
            Try("Starting this launcher's monitor", _launcher.StartMonitor);
        }
    }

    private void WriteSettings(SealedSettings settings)
    {
        var plain = new AgentSettings(settings.Address, settings.Pin, Unseal(settings.Key));
        PrivateFile.Write(_setup.AgentSettings, JsonSerializer.SerializeToUtf8Bytes(plain, Wire.Default.AgentSettings));
    }

    private string Unseal(byte[] sealedSecret)
    {
        var secret = _unseal(sealedSecret);
        Secrets.Add(secret);
        return secret;
    }

    /// <summary>Clients read their options line by line, so a line break would add one that nobody allowed.</summary>
    private Account Unseal(SealedAccount account)
    {
        var password = account.Password is null ? null : Unseal(account.Password);
        var hasLineBreak = (account.Name + password).AsSpan().IndexOfAny("\r\n\0") >= 0;
        if (hasLineBreak)
            throw new RunFailedException("An account's name or password has a line break.");
        return new(account.Name, password);
    }

    private void Open(OpenOrder opening)
    {
        var isNew = _seenOrders.Add(opening.Id);
        if (!isNew)
            return;

        if (NowMs > opening.UntilMs)
        {
            Logs.Launchers.Warn($"The order for session {opening.Session} came too late, and is handed back.");
            Tell(new(opening.Id, NoticeKind.Missed));
            return;
        }

        Tell(new(opening.Id, NoticeKind.Opened));
        _open[opening.Id] = new HeldSession(opening.Id, () => Start(opening), Tell);
    }

    private Client Start(OpenOrder opening)
    {
        if (_open.Count >= _capacity)
            throw new RunFailedException("its launcher was full");

        void Measured(AgentEvent measured) => Tell(new(opening.Id, NoticeKind.Measured) { Measured = measured });
        var account = Unseal(opening.Account);
        var order = new SessionOrder(account, opening.Session, Measured) { KeepsScreen = opening.KeepsScreen };
        return _launcher.Open(order);
    }

    private void Close(CloseOrder closing)
    {
        _open.Remove(closing.Id, out var session);
        if (session is not null)
            _closing.Add(Task.Run(() => session.CloseAsync(closing, _time)));
    }

    private Dictionary<int, ClientExit> Excuses()
    {
        Dictionary<int, ClientExit> excuses = [];
        foreach (var (id, session) in _open)
        {
            Try($"Asking the client of order {id}", () =>
            {
                if (session.Excuse() is { } excuse)
                    excuses[id] = excuse;
            });
        }
        return excuses;
    }

    private void Tell(Notice notice) => _notices.Add(notice with { AtMs = NowMs });
}
