using Harness.Protocol;
using Harness.Protocol.Messages;
using NATS.Client.Core;

namespace Harness.Launching.Remote;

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
    private const int Looks = 10;

    private readonly string _run = $"{Guid.NewGuid():N}";
    private readonly CancellationTokenSource _done = new();
    private readonly Dictionary<RemoteLauncher, Task> _inTouch = [];
    private List<RemoteLauncher> _all = [];
    private NatsConnection? _nats;
    private bool _monitor;

    /// <summary>For the launchers' monitors, once the controller listens.</summary>
    public AgentSettings? Settings { get; set; }

    public Action<Outage> NoteOutage { get; set; } = _ => { };

    internal TimeSpan Patience => demand.Patience;

    internal bool MayHaveRoom => _all.Exists(launcher => !launcher.IsLost && launcher.Sessions < launcher.Capacity);

    public async Task<Prepared> PrepareAsync(CancellationToken cancel)
    {
        _nats ??= await access.ConnectAsync("controller");
        if (_all.Count == 0)
            _all = await FindAsync(_nats, cancel);
        var each = await Task.WhenAll(_all.Select(launcher => BookAsync(launcher, cancel)));
        return new(
            $"{string.Join(", ", each.Select(prepared => prepared.Client).Distinct())} on {_all.Count} launcher{(_all.Count == 1 ? "" : "s")}",
            [
                .. each.Zip(_all)
                    .SelectMany(pair =>
                        pair.First.Obstacles.Select(obstacle => $"Launcher {pair.Second.Name}: {obstacle}")
                    ),
            ]
        );
    }

    public void StartMonitor()
    {
        _monitor = true;
        _all.ForEach(launcher => launcher.Wake());
    }

    public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) =>
        _all[0]
            .AskAsync<Enquiry>("enquire", new Question(_run, _all[0].Seal(account)), 10 * demand.ConnectLimit, cancel);

    public Client Open(SessionOrder order) => new RemoteClient(order, this).Client;

    public async ValueTask DisposeAsync()
    {
        await _done.CancelAsync();
        await Task.WhenAll(_inTouch.Values);
        // One that does not hear this is free when its lease lapses.
        var releases = _all.Select(launcher =>
            launcher.AskAsync<bool>(
                "release",
                _run,
                TimeSpan.FromSeconds(launcher.IsPrompt ? 30 : 2),
                CancellationToken.None
            )
        );
        await ((Task)Task.WhenAll(releases)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await (_nats?.DisposeAsync() ?? default);
        _all.ForEach(launcher => launcher.Dispose());
        _done.Dispose();
    }

    /// <summary>One that does not answer promptly is passed over, so that the others keep the ramp's pace.</summary>
    internal RemoteLauncher? Next() =>
        _all.Where(launcher => launcher.IsPrompt && launcher.Sessions < launcher.Capacity)
            .MinBy(launcher => (launcher.Sessions + 0.5) / launcher.Capacity);

    private async Task<List<RemoteLauncher>> FindAsync(NatsConnection nats, CancellationToken cancel)
    {
        List<Presence> found = [];
        for (var look = 0; look < Looks && found.Count < demand.Count; look++)
        {
            var pause = Task.Delay(1000, cancel);
            found = await Presence.FindAsync(nats, demand.Group, cancel);
            await pause;
        }
        var names = found.Count == 0 ? "" : $" ({string.Join(", ", found.Select(launcher => launcher.Name))})";
        if (found.Count < demand.Count)
        {
            throw new RunFailedException(
                $"Of {demand.Count} launchers in the group '{demand.Group}', {found.Count} answered{names}. Start `vdi-harness launcher` on the others."
            )
            {
                MayPass = true,
            };
        }

        if (found.Find(launcher => launcher.Version != Product.Version) is { } other)
        {
            throw new RunFailedException(
                $"Launcher {other.Name} is version {other.Version}, and this controller {Product.Version}. Use one version on all of them."
            );
        }

        if (found.DistinctBy(launcher => launcher.Name).Count() < found.Count)
            throw new RunFailedException($"Two launchers have the same name{names}. Give each its own with --name.");
        var all = found.ConvertAll(launcher => new RemoteLauncher(nats, launcher, _run, demand.Patience));
        return all.Sum(launcher => launcher.Capacity) is var room && room >= demand.Sessions
            ? all
            : throw new RunFailedException(
                $"The launchers{names} take {room} sessions, and the ramp has {demand.Sessions}. Add a launcher, or raise their --capacity."
            );
    }

    private async Task<Prepared> BookAsync(RemoteLauncher launcher, CancellationToken cancel)
    {
        // The lease outlasts the patience, so a launcher never drops sessions that are still counted on.
        var prepared = await launcher.AskAsync<Prepared>(
            "book",
            new Booking(_run, demand.Target, demand.ConnectLimit, Patience + TimeSpan.FromSeconds(15)),
            TimeSpan.FromMinutes(2),
            cancel
        );
        SealedSettings? settings = null;
        (SealedSettings?, bool) Standing() =>
            (
                settings ??= Settings is { } plain ? new(plain.Address, plain.Pin, launcher.Seal(plain.Key)) : null,
                _monitor
            );
        lock (_inTouch)
        {
            if (!_inTouch.ContainsKey(launcher))
            {
                _inTouch[launcher] = Task.Run(
                    () => launcher.KeepInTouchAsync(Standing, outage => NoteOutage(outage), _done.Token),
                    CancellationToken.None
                );
            }
        }
        return prepared!;
    }
}
