using System.Text.Json;
using System.Threading.Channels;
using Harness.Launching;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.ThisMachine;

/// <summary>
/// Has the agent do something on this machine, so that its figures are those that a session or a monitor gives.
/// </summary>
public static class Errand
{
    public static async Task<Dictionary<string, string>> FactsAsync(CancellationToken cancel)
    {
        var facts = await RunAsync("facts", order: null, heard: (_, _) => { }, cancel);
        return facts.ToDictionary(fact => fact.Name!, fact => fact.Detail!);
    }

    /// <param name="order">One line of JSON.</param>
    /// <param name="heard">Gets each event as it comes, and a way to tell the agent to go on.</param>
    internal static async Task<List<AgentEvent>> RunAsync(
        string mode,
        string? order,
        Action<AgentEvent, Action> heard,
        CancellationToken cancel,
        IEnumerable<string>? hiddenVariables = null
    )
    {
        var events = new List<AgentEvent>();
        var lines = Channel.CreateUnbounded<string>();

        // A null value takes the variable out of the agent's environment.
        var environment = (hiddenVariables ?? []).Distinct().ToDictionary(name => name, string? (_) => null);
        await using var agent = ChildProcess.StartClient([LaunchSetup.Agent, mode], environment, line =>
            lines.Writer.TryWrite(line)
        );
        _ = agent.Exited.ContinueWith(_ => lines.Writer.Complete(), TaskScheduler.Default);
        if (order is not null)
            agent.WriteLine(order);

        await foreach (var line in lines.Reader.ReadAllAsync(cancel))
        {
            if (ParseEvent(line) is not { } happened)
                continue;

            events.Add(happened);
            heard(happened, () => agent.WriteLine(""));
        }

        var exitCode = await agent.Exited;
        if (exitCode != 0)
            throw new RunFailedException(agent.LastLine);
        return events;
    }

    /// <returns>Null for a line that is no event. A program that a step has started may print too.</returns>
    private static AgentEvent? ParseEvent(string line)
    {
        var isEvent = line.StartsWith("{\"kind\":", StringComparison.Ordinal);
        return isEvent ? JsonSerializer.Deserialize(line, Wire.Default.AgentEvent) : null;
    }
}
