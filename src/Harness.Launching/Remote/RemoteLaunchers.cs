using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;
using NATS.Client.Core;

namespace Harness.Launching.Remote;

/// <summary>What a run needs of its remote launchers.</summary>
/// <param name="Count">The fewest launchers that will do.</param>
/// <param name="Patience">How long one may be silent before it is lost.</param>
public sealed record LauncherDemand(
    string Group,
    int Count,
    int Sessions,
    TimeSpan Patience,
    Target Target,
    TimeSpan ConnectLimit
);

/// <summary>Opens sessions from other machines, each of which takes a share in proportion to its capacity.</summary>
public sealed class RemoteLaunchers(NatsAccess access, LauncherDemand demand) : ILauncher
{
    private const int MostSearches = 10;

    /// <summary>An enquiry is a whole logon to the broker, of which each request has the connect limit.</summary>
    private const int RequestsPerEnquiry = 10;

    private static readonly TimeSpan SearchEvery = TimeSpan.FromSeconds(1);
    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan ReleaseLimit = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan ReleaseLimitWhenSilent = TimeSpan.FromSeconds(2);

    /// <summary>
    /// The lease outlasts the patience by this, so a launcher never drops sessions that are still counted on.
    /// </summary>
    private static readonly TimeSpan LeaseMargin = TimeSpan.FromSeconds(15);

    private readonly TaskCompletionSource _fault = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly string _run = $"{Guid.NewGuid():N}";
    private readonly CancellationTokenSource _done = new();
    private readonly Dictionary<RemoteLauncher, Task> _inTouch = [];
    private List<RemoteLauncher> _all = [];
    private NatsConnection? _nats;
    private LauncherChoice? _choice;
    private bool _monitor;

    /// <summary>How the launchers' monitors reach the controller. It is set once the controller listens.</summary>
    public AgentSettings? Settings { get; set; }

    public Action<Outage> NoteOutage { get; set; } = _ => { };

    /// <summary>
    /// Fails when following a launcher does, through a fault of this program. It never ends otherwise.
    /// </summary>
    public Task Fault => _fault.Task;

    public async Task<Prepared> PrepareAsync(CancellationToken cancel)
    {
        _nats ??= await access.ConnectAsync("controller");
        if (_all.Count == 0)
            _all = await FindAsync(_nats, cancel);
        var booked = await Task.WhenAll(_all.Select(launcher => BookAsync(launcher, cancel)));

        var clients = string.Join(", ", booked.Select(prepared => prepared.Client).Distinct());
        var launchers = _all.Count == 1 ? "1 launcher" : $"{_all.Count} launchers";
        List<string> obstacles = [];
        foreach (var (launcher, prepared) in _all.Zip(booked))
            obstacles.AddRange(prepared.Obstacles.Select(obstacle => $"Launcher {launcher.Name}: {obstacle}"));
        return new Prepared($"{clients} on {launchers}", obstacles);
    }

    public void StartMonitor()
    {
        _monitor = true;
        _all.ForEach(launcher => launcher.Wake());
    }

    public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel)
    {
        var launcher = _all[0];
        var enquiry = new EnquiryRequest(_run, launcher.Seal(account));
        return launcher.AskAsync<Enquiry>("enquire", enquiry, RequestsPerEnquiry * demand.ConnectLimit, cancel);
    }

    public Client Open(SessionOrder order)
    {
        var choice = LazyInitializer.EnsureInitialized(ref _choice, () => new(Next, MayHaveRoom, demand.Patience));
        return new RemoteClient(order, choice).Client;
    }

    public async ValueTask DisposeAsync()
    {
        await _done.CancelAsync();
        await CleanupStep.TryAsync(
            "Ending the orders to the launchers",
            () => Task.WhenAll(_inTouch.Values),
            StopLimit
        );
        await Task.WhenAll(_all.Select(ReleaseAsync));
        if (_nats is { } nats)
            await CleanupStep.TryAsync("Leaving the nats-server", () => nats.DisposeAsync().AsTask(), StopLimit);
        _all.ForEach(launcher => launcher.Dispose());
        _done.Dispose();
    }

    /// <summary>
    /// The launcher that is least full, counting half of the new session. One that does not answer promptly is passed
    /// over, so that the others keep the ramp's pace.
    /// </summary>
    private RemoteLauncher? Next() =>
        _all.Where(launcher => launcher.IsPrompt && launcher.Sessions < launcher.Capacity)
            .MinBy(launcher => (launcher.Sessions + 0.5) / launcher.Capacity);

    private bool MayHaveRoom() => _all.Exists(launcher => !launcher.IsLost && launcher.Sessions < launcher.Capacity);

    private async Task ReleaseAsync(RemoteLauncher launcher)
    {
        var limit = launcher.SilentMs < RemoteLauncher.PromptMs ? ReleaseLimit : ReleaseLimitWhenSilent;
        try
        {
            await launcher.AskAsync<bool>("release", _run, limit, CancellationToken.None);
            Logs.Launchers.Info($"Launcher {launcher.Name} is released.");
        }
        catch (Exception error)
        {
            Logs.Launchers.Warn($"Launcher {launcher.Name} is free only when its lease lapses: {error.Message}");
        }
    }

    private async Task KeepInTouchAsync(RemoteLauncher launcher)
    {
        SealedSettings? settings = null;
        (SealedSettings?, bool) Standing()
        {
            if (settings is null && Settings is { } plain)
                settings = new(plain.Address, plain.Pin, launcher.Seal(plain.Key));
            return (settings, _monitor);
        }

        try
        {
            await launcher.KeepInTouchAsync(Standing, outage => NoteOutage(outage), _done.Token);
        }
        catch (Exception error)
        {
            _fault.TrySetException(error);
        }
    }

    private async Task<List<RemoteLauncher>> FindAsync(NatsConnection nats, CancellationToken cancel)
    {
        List<LauncherInfo> found = [];
        for (var search = 0; search < MostSearches && found.Count < demand.Count; search++)
        {
            var pause = Task.Delay(SearchEvery, cancel);
            found = await LauncherInfo.FindAsync(nats, demand.Group, cancel);
            await pause;
        }

        var list = string.Join(", ", found.Select(launcher => launcher.Name));
        var names = found.Count == 0 ? "" : $" ({list})";
        if (found.Count < demand.Count)
        {
            throw new RunFailedException(
                $"Of {demand.Count} launchers in the group '{demand.Group}', {found.Count} answered{names}. "
                    + "Start `vdi-harness launcher` on the others."
            )
            {
                MayPass = true,
            };
        }

        if (found.Find(launcher => launcher.Version != Product.Version) is { } other)
        {
            throw new RunFailedException(
                $"Launcher {other.Name} is version {other.Version}, and this controller {Product.Version}. "
                    + "Use one version on all of them."
            );
        }

        if (found.DistinctBy(launcher => launcher.Name).Count() < found.Count)
            throw new RunFailedException($"Two launchers have the same name{names}. Give each its own with --name.");

        var all = found.ConvertAll(launcher => new RemoteLauncher(nats, launcher, _run, demand.Patience));
        var room = all.Sum(launcher => launcher.Capacity);
        if (room < demand.Sessions)
        {
            throw new RunFailedException(
                $"The launchers{names} take {room} sessions, and the ramp has {demand.Sessions}. "
                    + "Add a launcher, or raise their --capacity."
            );
        }

        return all;
    }

    private async Task<Prepared> BookAsync(RemoteLauncher launcher, CancellationToken cancel)
    {
        var booking = new Booking(_run, demand.Target, demand.ConnectLimit, Lease: demand.Patience + LeaseMargin);
        var prepared = await launcher.AskAsync<Prepared>(
            "book",
            booking,
            LauncherLease.PrepareLimit + StopLimit,
            cancel
        );
        Logs.Launchers.Info($"Launcher {launcher.Name} is booked: {launcher.Capacity} sessions, {prepared!.Client}.");
        lock (_inTouch)
        {
            if (!_inTouch.ContainsKey(launcher))
                _inTouch[launcher] = Task.Run(() => KeepInTouchAsync(launcher), CancellationToken.None);
        }
        return prepared;
    }
}
