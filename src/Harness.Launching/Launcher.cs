using Harness.Launching.Connectors;
using Harness.Launching.Processes;
using Harness.Logging;

namespace Harness.Launching;

/// <summary>Opens and holds sessions from this machine.</summary>
public sealed class Launcher(LaunchSetup setup) : ILauncher
{
    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(45);

    private readonly IConnector _connector = IConnector.Kind(setup.Target.Connector).Create(setup);
    private ChildProcess? _monitor;

    public async Task<Prepared> PrepareAsync(CancellationToken cancel)
    {
        var client = await _connector.PrepareAsync(cancel);
        var prepared = new Prepared(client, [.. _connector.Obstacles()]);

        Logs.Launchers.Info($"{setup.Name} is ready, with {prepared.Client}.");
        foreach (var obstacle in prepared.Obstacles)
            Logs.Launchers.Warn(obstacle);
        return prepared;
    }

    /// <summary>
    /// The monitor reports this machine as the session host when sessions are local, and otherwise as the launcher.
    /// </summary>
    public void StartMonitor() =>
        _monitor = _connector is LocalConnector local
            ? local.StartAgent("monitor", "--once")
            : new LocalConnector(setup).StartAgent("monitor", "--once", "--launcher", setup.Name);

    public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel)
    {
        Secrets.Add(account.Password);
        return _connector.EnquireAsync(account, cancel);
    }

    public Client Open(SessionOrder order)
    {
        Secrets.Add(order.Account.Password);
        Logs.Launchers.Info($"{setup.Name} opens {order.Owner}.");
        order.Taken(setup.Name, 0);
        var client = _connector.Open(order);
        client.Owner = order.Owner;
        return client;
    }

    public async ValueTask DisposeAsync()
    {
        await CleanupStep.TryAsync("Stopping the launcher's monitor", StopMonitorAsync, StopLimit);
        await CleanupStep.TryAsync("Stopping the connector", () => _connector.DisposeAsync().AsTask(), StopLimit);
    }

    private async Task StopMonitorAsync()
    {
        await using var monitor = _monitor;
        if (monitor is { Exited: { IsCompletedSuccessfully: true, Result: not 0 } })
            Logs.Launchers.Warn($"The monitor of {setup.Name} {monitor.DescribeExit()}\n{monitor.LastWords}");
    }
}
