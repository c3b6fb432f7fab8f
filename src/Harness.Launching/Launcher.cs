using Harness.Launching.Connectors;
using Harness.Launching.Processes;

namespace Harness.Launching;

/// <summary>Opens and holds sessions from this machine.</summary>
public sealed class Launcher(LaunchSetup setup) : ILauncher
{
    private readonly IConnector _connector = IConnector.Kind(setup.Target.Connector).Create(setup);
    private ChildProcess? _monitor;

    public async Task<Prepared> PrepareAsync(CancellationToken cancel) =>
        new(await _connector.PrepareAsync(cancel), [.. _connector.Obstacles()]);

    /// <summary>As the session host when sessions are local, and otherwise as the launcher.</summary>
    public void StartMonitor() =>
        _monitor = _connector is LocalConnector local
            ? local.StartAgent("monitor", "--once")
            : new LocalConnector(setup).StartAgent("monitor", "--once", "--launcher", setup.Name);

    public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) =>
        _connector.EnquireAsync(account, cancel);

    public Client Open(SessionOrder order)
    {
        order.Taken(setup.Name, 0);
        return _connector.Open(order);
    }

    public async ValueTask DisposeAsync()
    {
        await using var connector = _connector;
        await using var monitor = _monitor;
    }
}
