using System.Runtime.InteropServices;
using Harness.Agent.Logging;
using Harness.Agent.Machine;
using Harness.Protocol.Messages;

namespace Harness.Agent.Sessions;

/// <summary>On Linux, an account has a session while it has a process.</summary>
internal sealed partial class LinuxSessions : IHostSessions
{
    private const int SIGKILL = 9;
    private const int SIGTERM = 15;
    private const int EPERM = 1;

    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(2);
    private static readonly string[] DialogPrograms = ["xmessage", "gxmessage", "zenity", "kdialog", "yad"];

    private readonly HashSet<uint> _owners = LinuxProcesses.Owners();

    public HostSession? Find(AccountName account)
    {
        if (WithSession(account) is not { } user)
            return null;

        var processes = LinuxProcesses.Of(user.Uid);
        if (processes.Count == 0)
            return null;

        var names = processes.ConvertAll(process => process.Name);
        var loggedOn = processes.Min(process => ProcessStartTime.Of(process.Id));
        return new HostSession("open", loggedOn, names.Exists(TestUsers.IsAgent))
        {
            Dialog = names.Find(DialogPrograms.Contains),
        };
    }

    public string? ReadLog(AccountName account) =>
        LinuxAccount.Find(account) is { } user ? UserLog.ReadOnLinux(LogFiles.OnLinux(user.Home), user.Uid) : null;

    public LogonTask? ReadLogonTask(AccountName account) => null;

    public string? LogOff(AccountName account)
    {
        if (WithSession(account) is not { } user)
            return null;
        if (LogOffGuard.OnLinux(user.Uid, LinuxAccount.OwnUid, user.Groups()) is { } refusal)
            return refusal;

        var isAllowed = Signal(user, SIGTERM);
        if (!isAllowed)
            return "the monitor does not run as root";

        WaitForProcessesToEnd(user);
        Signal(user, SIGKILL);
        return null;
    }

    private static void WaitForProcessesToEnd(LinuxAccount user)
    {
        var pause = Grace / 10;
        for (var waited = TimeSpan.Zero; waited < Grace && LinuxProcesses.Of(user.Uid).Count > 0; waited += pause)
            Thread.Sleep(pause);
    }

    /// <returns>Whether it was allowed.</returns>
    private static bool Signal(LinuxAccount user, int signal)
    {
        foreach (var (id, _) in LinuxProcesses.Of(user.Uid))
        {
            var result = kill(id, signal);
            if (result != 0 && Marshal.GetLastPInvokeError() == EPERM)
                return false;
        }

        return true;
    }

    [LibraryImport("libc", SetLastError = true)]
    private static partial int kill(int process, int signal);

    private LinuxAccount? WithSession(AccountName account) =>
        LinuxAccount.Find(account) is { } user && _owners.Contains(user.Uid) ? user : null;
}
