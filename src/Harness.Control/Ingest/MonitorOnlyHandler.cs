using Harness.Control.Scenarios;
using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>Takes monitors only, to ask them about sessions before a run. It stores nothing.</summary>
internal sealed class MonitorOnlyHandler(Scenario scenario, MonitorRegistry monitors) : IAgentHandler
{
    /// <summary>It is short, because the run waits for the answers, and each question waits for a heartbeat.</summary>
    public static readonly TimeSpan Heartbeat = TimeSpan.FromMilliseconds(500);

    public MonitorRegistry Monitors => monitors;

    public Assignment? CheckIn(CheckIn hello)
    {
        if (hello.Role != AgentRole.Monitor)
            return null;

        monitors.Add(hello);

        // ListUsers keeps the monitor from starting the measurements of a run.
        return new Assignment(
            Heartbeat,
            scenario.Controller.PatienceWith(scenario.Target),
            Work: null,
            ListUsers: true
        );
    }

    public Receipt? Receive(EventBatch batch) =>
        monitors.Knows(batch.Agent)
            ? new Receipt(batch.First + batch.Events.Count, LogOff: false) { Questions = monitors.Heard(batch) }
            : null;
}
