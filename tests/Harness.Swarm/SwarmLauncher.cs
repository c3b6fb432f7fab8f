using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Swarm;

/// <summary>Its sessions are simulated agents in this process.</summary>
internal sealed class SwarmLauncher(LaunchSetup setup, Tally tally) : ILauncher
{
    public Task<Prepared> PrepareAsync(CancellationToken cancel) =>
        Task.FromResult(new Prepared("a simulated swarm", []));

    public void StartMonitor() { }

    public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) => Task.FromResult<Enquiry?>(null);

    public Client Open(SessionOrder order) =>
        new(Task.Run(() => LiveAsync(order)), _ => Task.FromResult<string?>(null));

    public ValueTask DisposeAsync() => default;

    private async Task<ClientExit> LiveAsync(SessionOrder order)
    {
        await SimulatedAgent.RunAsync(setup.AgentSettings, order.Account.User, order.Number, tally);
        return new(SessionEnd.Refused, "it logged off");
    }
}
