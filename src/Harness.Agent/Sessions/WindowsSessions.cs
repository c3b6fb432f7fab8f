using System.Diagnostics;
using System.Runtime.Versioning;
using System.Security.Principal;
using Harness.Agent.Logging;
using Harness.Agent.Machine;
using Harness.Protocol.Messages;

namespace Harness.Agent.Sessions;

[SupportedOSPlatform("windows")]
internal sealed class WindowsSessions : IHostSessions
{
    private static readonly string[] Shells = ["explorer", "rdpshell", "wfshell"];

    private readonly ILookup<string?, (int Id, string State)> _byUser = Wts.Sessions()
        .ToLookup(session => Wts.UserOf(session.Id), StringComparer.OrdinalIgnoreCase);

    private readonly Lazy<ILookup<int, (int Id, string Name)>> _processes = new(ListProcesses);

    public HostSession? Find(AccountName account)
    {
        var sessions = SessionsOf(account);
        if (sessions.Count == 0)
            return null;

        var (id, state) = sessions.MaxBy(session => Wts.LogonTimeOf(session.Id));
        var processes = _processes.Value[id].ToList();
        var shells = processes.Where(process => Shells.Contains(process.Name, StringComparer.OrdinalIgnoreCase));
        var hasAgent = processes.Exists(process => TestUsers.IsAgent(process.Name));
        return new HostSession(state, Wts.LogonTimeOf(id), hasAgent)
        {
            ShellStarted = shells.Min(shell => ProcessStartTime.Of(shell.Id)),
        };
    }

    public string? ReadLog(AccountName account) => UserLog.ReadOnWindows(LogFiles.OnWindows(account.User));

    public LogonTask? ReadLogonTask(AccountName account) => WindowsLogonTask.Read(account);

    public string? LogOff(AccountName account)
    {
        foreach (var (id, _) in SessionsOf(account))
        {
            var refusal = ReasonToRefuse(account, id) ?? Wts.LogOff(id);
            if (refusal is not null)
                return refusal;
        }

        return null;
    }

    private static string? ReasonToRefuse(AccountName account, int session)
    {
        using var token = Wts.TokenOf(session);
        if (token is null)
            return "the monitor does not run as SYSTEM";

        using var identity = new WindowsIdentity(token.DangerousGetHandle());

        // Unlike Groups, the claims include a group that User Account Control has turned off.
        var groups = identity.Claims.Select(claim => claim.Value).ToList();
        return LogOffGuard.OnWindows(account, identity.User!.Value, groups, WindowsLogonTask.GroupSid());
    }

    private static bool BelongsTo(AccountName account, int session)
    {
        var domain = Wts.DomainOf(session);
        var written = account.IsLocalTo(Environment.MachineName) ? Environment.MachineName : account.Domain;
        if (written is not null && written.Equals(domain, StringComparison.OrdinalIgnoreCase))
            return true;

        // A domain has a DNS name too, and only Windows knows which domain a bare name means.
        return SidOf(account.Written) is { } sid && sid == SidOf($@"{domain}\{account.User}");
    }

    private static string? SidOf(string name)
    {
        try
        {
            return new NTAccount(name).Translate(typeof(SecurityIdentifier)).Value;
        }
        catch (SystemException)
        {
            // The name is unknown, or its domain is out of reach.
            return null;
        }
    }

    private static ILookup<int, (int Id, string Name)> ListProcesses()
    {
        var all = Process.GetProcesses();
        var bySession = all.ToLookup(process => process.SessionId, process => (process.Id, process.ProcessName));
        foreach (var process in all)
            process.Dispose();
        return bySession;
    }

    private List<(int Id, string State)> SessionsOf(AccountName account) =>
        [.. _byUser[account.User].Where(session => BelongsTo(account, session.Id))];
}
