using Harness.Launching.Processes;
using Harness.Protocol.Messages;

namespace Harness.Launching.Connectors;

/// <summary>Sessions are agent processes on this machine, which is then the session host.</summary>
internal sealed class LocalConnector(LaunchSetup setup) : IConnector
{
    private readonly CpuConfinement? _confinement = setup.Target.Cpus is { } cpus ? new CpuConfinement(cpus) : null;

    public Task<string> PrepareAsync(CancellationToken cancel)
    {
        var cpus = setup.Target.Cpus switch
        {
            null => "every CPU",
            1 => "1 CPU",
            var count => $"{count} CPUs",
        };
        return Task.FromResult($"local processes on {cpus}");
    }

    public Client Open(SessionOrder order)
    {
        var agent = StartAgent("session", "--user", order.Account.Name);
        return new Client(ExplainAsync(agent), Client.CloserFor(agent))
        {
            Connected = Task.CompletedTask,
            EndsWithSession = true,
            LastWords = () => agent.LastWords,
        };
    }

    public ChildProcess StartAgent(params string[] arguments)
    {
        var environment = setup.CleanEnvironment();
        environment[OperatingSystem.IsWindows() ? "TMP" : "TMPDIR"] = setup.Scratch;
        string[] command = [LaunchSetup.Agent, .. arguments, "--settings", setup.AgentSettings];
        return _confinement?.Start(command, environment) ?? ChildProcess.StartClient(command, environment);
    }

    public ValueTask DisposeAsync() => default;

    private static async Task<ClientExit> ExplainAsync(ChildProcess agent)
    {
        await agent.Exited;
        return new ClientExit(SessionEnd.LauncherFailed, $"the agent {agent.DescribeExit()}");
    }
}
