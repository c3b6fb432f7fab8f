namespace Harness.Agent.Sessions;

/// <summary>
/// The accounts that a monitor never logs off, whatever a controller asks. Each rule gives its reason, or null.
/// </summary>
internal static class LogOffGuard
{
    private const string SystemAccount = "it is a system account";
    private const string Administrator = "it is an administrator";

    private const uint FirstUserId = 1000;
    private const uint Nobody = 65534;

    private const string AdministratorsSid = "S-1-5-32-544";
    private const string MachineOrDomainSidPrefix = "S-1-5-21-";
    private const string EntraSidPrefix = "S-1-12-1-";

    private static readonly string[] AdministratorGroups = ["root", "sudo", "wheel", "admin"];

    public static string? OnLinux(uint uid, uint monitorUid, IEnumerable<string> groups)
    {
        if (uid is < FirstUserId or Nobody)
            return SystemAccount;
        if (uid == monitorUid)
            return "the monitor itself runs as it";

        return groups.Intersect(AdministratorGroups).Any() ? Administrator : null;
    }

    /// <param name="groups">Their SIDs, with those that User Account Control has turned off.</param>
    /// <param name="testGroup">The SID of the group for which the logon task runs.</param>
    public static string? OnWindows(
        AccountName account,
        string sid,
        IReadOnlyCollection<string> groups,
        string? testGroup
    )
    {
        // The last part of a SID is below 1000 for the accounts that Windows makes itself.
        var isOfMachineOrDomain = sid.StartsWith(MachineOrDomainSidPrefix, StringComparison.Ordinal);
        var isMadeByAdministrator = isOfMachineOrDomain && uint.Parse(sid.Split('-')[^1]) >= FirstUserId;
        if (!isMadeByAdministrator && !sid.StartsWith(EntraSidPrefix, StringComparison.Ordinal))
            return SystemAccount;
        if (groups.Contains(AdministratorsSid))
            return Administrator;

        // A bare name may mean a local user to this host, and a domain's to the client.
        var isKnownTestUser = account.Domain is not null || (testGroup is not null && groups.Contains(testGroup));
        return isKnownTestUser ? null : "its name has no domain, and it is not in the logon task's group";
    }
}
