using Harness.Launching.Rdp;

namespace Harness.Launching.Connectors;

/// <summary>RDP through FreeRDP's library, with no window. Workers hold the sessions, so that a native crash costs only one worker's.</summary>
internal sealed class RdpConnector(LaunchSetup setup) : IConnector
{
    private const int SessionsPerWorker = 50;

    private readonly List<WorkerProcess> _workers = [];

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        var version = await WithRoom().GreetAsync(cancel);
        await Reachability.RequireRdpAsync(setup.Target, cancel);
        return $"FreeRDP {version} without a window";
    }

    public Client Open(SessionOrder order)
    {
        lock (_workers)
        {
            var keys = setup.Target.KeyToFrame?.Covers(order.Number) == true ? setup.Target.KeyToFrame : null;
            var opening = new WorkerOrder(WorkerAction.Open, order.Number)
            {
                Options = OptionsFor(order.Account),
                Keys = keys,
                GatewayPort = FreeRdpOptions.GatewayPort(setup.Target),
                KeepsScreen = order.KeepsScreen,
            };
            var client = WithRoom().Open(opening, order.Measured);
            // The next worker starts ahead of its first session.
            WithRoom();
            return client;
        }
    }

    public async ValueTask DisposeAsync() =>
        await Task.WhenAll(_workers.Select(worker => worker.DisposeAsync().AsTask()));

    private string[] OptionsFor(Account account) =>
        [.. FreeRdpOptions.For(setup.Target, account, setup.ConnectLimit), $"/p:{account.Password}"];

    private WorkerProcess WithRoom()
    {
        if (_workers.Find(worker => worker is { TakesSessions: true, Sessions: < SessionsPerWorker }) is { } found)
            return found;
        var added = new WorkerProcess(setup, OptionsFor(new("user", "none")));
        _workers.Add(added);
        return added;
    }
}
