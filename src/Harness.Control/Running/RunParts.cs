using Harness.Control.Live;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;

namespace Harness.Control.Running;

/// <summary>What all sessions of one run share.</summary>
internal sealed record RunParts(
    Scenario Scenario,
    ILauncher Launcher,
    AgentRegistry Agents,
    RunWriter Store,
    RunClock Clock
)
{
    /// <summary>Empty unless the test is a dwell.</summary>
    public LiveResponses Responses { get; } = new();

    public RecentResponses Recent { get; } = new();
}
