using Harness.Protocol.Messages;

namespace Harness.Agent.Sessions;

/// <summary>The sessions on a monitor's machine, as they were when this was made.</summary>
internal interface IHostSessions
{
    HostSession? Find(AccountName account);

    string? ReadLog(AccountName account);

    LogonTask? ReadLogonTask(AccountName account);

    /// <returns>Null when the logoff has begun, or there is no session; otherwise why not.</returns>
    string? LogOff(AccountName account);
}
