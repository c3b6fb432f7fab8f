using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>What this agent tells the controller that it can do.</summary>
internal static class OwnFeatures
{
    public static IReadOnlyList<string> All { get; } =
    [AgentFeatures.Mouse, AgentFeatures.WindowsKey, AgentFeatures.OpenApplications, AgentFeatures.Dismiss];
}
