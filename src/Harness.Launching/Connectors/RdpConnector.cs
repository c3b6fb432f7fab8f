using Harness.Launching.Rdp;

namespace Harness.Launching.Connectors;

/// <summary>
/// RDP through FreeRDP's library, with no window. Workers hold the sessions, so that a native crash costs only one
/// worker's.
/// </summary>
internal sealed class RdpConnector(LaunchSetup setup) : IConnector
{
    private const int SessionsPerWorker = 50;

    private readonly List<WorkerProcess> _workers = [];

    public async Task<string> PrepareAsync(CancellationToken cancel)
    {
        var version = await WorkerWithRoom().GreetAsync(cancel);
        await Reachability.RequireRdpAsync(setup.Target, cancel);
        return $"FreeRDP {version} without a window";
    }

    public Client Open(SessionOrder order)
    {
        lock (_workers)
        {
            var timesKeys = setup.Target.KeyToFrame?.Covers(order.Number) == true;
            var opening = new WorkerOrder(WorkerAction.Open, order.Number)
            {
                Options = OptionsFor(order.Account),
                Keys = timesKeys ? setup.Target.KeyToFrame : null,
                GatewayPort = FreeRdpOptions.GatewayPort(setup.Target),
                KeepsScreen = order.KeepsScreen,
            };
            var client = WorkerWithRoom().Open(opening, order.Measured);
            // The next worker starts ahead of its first session.
            WorkerWithRoom();
            return client;
        }
    }

    public async ValueTask DisposeAsync() =>
        await Task.WhenAll(_workers.Select(worker => worker.DisposeAsync().AsTask()));

    private string[] OptionsFor(Account account) =>
        [.. FreeRdpOptions.For(setup.Target, account, setup.ConnectLimit), $"/p:{account.Password}"];

    /// <summary>Starts a new worker when no running one can take a session.</summary>
    private WorkerProcess WorkerWithRoom()
    {
        var found = _workers.Find(worker => worker.TakesSessions && worker.Sessions < SessionsPerWorker);
        if (found is not null)
            return found;

        var trialOptions = OptionsFor(new Account("user", "none"));
        var added = new WorkerProcess(setup, trialOptions);
        _workers.Add(added);
        return added;
    }
}
