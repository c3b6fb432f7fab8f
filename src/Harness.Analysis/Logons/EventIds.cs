namespace Harness.Analysis.Logons;

/// <summary>
/// The ids of the Windows events that a logon is put together from. An id means something only in its own log.
/// </summary>
internal static class EventIds
{
    // The session manager's log.
    public const int LogonSucceeded = 21;
    public const int ShellStarted = 22;
    public const int LogoffSucceeded = 23;
    public const int ArbitrationBegan = 41;
    public const int ArbitrationEnded = 42;

    // The User Profile Service's log.
    public const int ProfileLogonBegan = 1;
    public const int ProfileLogonEnded = 2;
    public const int ProfileLogoffBegan = 3;
    public const int ProfileLogoffEnded = 4;

    // Citrix Profile Management's log.
    public const int CitrixProfileBegan = 10;

    // Winlogon's log. FSLogix is one of its subscribers.
    public const int SubscriberBegan = 811;
    public const int SubscriberEnded = 812;

    // The shell's log.
    public const int ShellTaskBegan = 62170;
    public const int ShellTaskEnded = 62171;

    // Group Policy's log. There is one id for the start of each PassKind.
    public const int FirstPassBegan = 4000;
    public const int LastPassBegan = 4007;
    public const int ExtensionBegan = 4016;
    public const int ExtensionSucceeded = 5016;
    public const int ExtensionWarned = 6016;
    public const int ExtensionFailed = 7016;
    public const int ScriptBegan = 4018;
    public const int ScriptFailed = 7018;

    // A pass ends with the id of its start plus one of these: 4001 ends with 6001, 7001 or 8001.
    public const int PassWarnedOffset = 2000;
    public const int PassFailedOffset = 3000;
    public const int PassSucceededOffset = 4000;

    /// <summary>
    /// In Group Policy's log, the start of a script and each of its ends have an id that ends in 018.
    /// </summary>
    public static bool IsOfScript(int id) => id % 1000 == ScriptBegan % 1000;
}
