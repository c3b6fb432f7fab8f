namespace Harness.Protocol.Windows;

public enum LogSource
{
    SessionManager,
    UserProfile,
    GroupPolicy,
    Winlogon,
    Shell,
    Security,
    CitrixProfile,
}

/// <summary>
/// A Windows log that tells of logons, with the events that the monitor collects and the importer reads.
/// </summary>
public sealed record LogonLog(LogSource Source, string Channel, string Provider, params (int From, int To)[] Ids)
{
    private const string Windows = "Microsoft-Windows-";

    public static IReadOnlyList<LogonLog> All { get; } =
    [
        // Logon, start of the shell, logoff; and the start and end of session arbitration.
        Operational(LogSource.SessionManager, "TerminalServices-LocalSessionManager", (21, 23), (41, 42)),
        // The start and end of loading a profile, and of unloading it.
        new(
            LogSource.UserProfile,
            Windows + "User Profile Service/Operational",
            Windows + "User Profiles Service",
            (1, 4)
        ),
        // Policy, extensions and scripts: 4000s are their starts, and the others their ends.
        Operational(
            LogSource.GroupPolicy,
            "GroupPolicy",
            (4000, 4007),
            (4016, 4016),
            (4018, 4018),
            (5016, 5016),
            (5018, 5018),
            (6000, 6016),
            (7000, 7016),
            (7018, 7018),
            (8000, 8007)
        ),
        // The start and end of each notification to a subscriber.
        Operational(LogSource.Winlogon, "Winlogon", (811, 812)),
        // The start and end of each logon task.
        Operational(LogSource.Shell, "Shell-Core", (62170, 62171)),
        // A process was created.
        new(LogSource.Security, "Security", Windows + "Security-Auditing", (4688, 4688)),
        new(LogSource.CitrixProfile, "Application", "Citrix Profile management", (10, 10)),
    ];

    /// <summary>
    /// The programs whose start is part of a logon: the one that starts the shell, and then the shells.
    /// </summary>
    public static IReadOnlyList<string> Programs { get; } =
    ["userinit.exe", "explorer.exe", "icast.exe", "rdpinit.exe"];

    public static LogonLog Of(LogSource source) => All.First(log => log.Source == source);

    public bool Has(int id) => Ids.Any(range => id >= range.From && id <= range.To);

    private static LogonLog Operational(LogSource source, string name, params (int From, int To)[] ids) =>
        new(source, $"{Windows}{name}/Operational", Windows + name, ids);
}
