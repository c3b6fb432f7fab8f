using Harness.Protocol.Messages;

namespace Harness.Agent;

/// <summary>The controller could not be reached, or would not go on with this agent.</summary>
internal sealed class ControllerException(AgentLogKind kind, string message, Exception? cause = null)
    : IOException(message, cause)
{
    public AgentLogKind Kind => kind;

    /// <summary>Only an outage is worth another try. A request that was refused would be refused again.</summary>
    public bool IsOutage => kind is AgentLogKind.Unreachable or AgentLogKind.NoAnswer;

    public bool NeedsNewSettings =>
        kind is AgentLogKind.WrongCertificate or AgentLogKind.WrongKey or AgentLogKind.BadSettings;
}
