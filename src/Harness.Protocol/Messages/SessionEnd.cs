namespace Harness.Protocol.Messages;

public enum SessionEnd
{
    LoggedOff,

    /// <summary>It ended by itself in the middle of the run: a crash, or a logoff that nobody asked for.</summary>
    Lost,

    /// <summary>It did not confirm its logoff in time.</summary>
    Abandoned,

    /// <summary>Its client went away while the session still worked. That says nothing about the host.</summary>
    Disconnected,

    /// <summary>The run ended during its logon, before its agent could log it off.</summary>
    Cancelled,

    /// <summary>The password or the account was not accepted.</summary>
    Rejected,

    /// <summary>The client could not be started, or failed before it troubled the host.</summary>
    LauncherFailed,

    /// <summary>The target ended the logon.</summary>
    Refused,

    TimedOut,

    /// <summary>The broker or its portal had no machine, or failed. No host was asked.</summary>
    BrokerRefused,

    /// <summary>No logon can work until the farm or the scenario is changed.</summary>
    Misconfigured,
    Unlicensed,

    /// <summary>An agent checked in, as another user than the one who was launched.</summary>
    WrongUser,

    /// <summary>Its agent cannot do what the scenario asks.</summary>
    AgentUnfit,

    /// <summary>
    /// Something other than load stopped the logon, such as a missing agent, a closed port or a legal notice.
    /// </summary>
    Blocked,

    /// <summary>
    /// It worked until its agent crashed or was cut off from the controller. That says nothing about the host.
    /// </summary>
    AgentFailed,
}
