using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Harness.Agent.Machine;

/// <summary>The sessions of this machine, through Windows' Remote Desktop Services API.</summary>
internal static partial class Wts
{
    private const nint WTS_CURRENT_SERVER_HANDLE = 0;
    private const int WTSUserName = 5;
    private const int WTSDomainName = 7;
    private const int WTSSessionInfo = 24;

    /// <summary>Where LogonTime lies in WTSINFOW.</summary>
    private const int LogonTimeOffset = 200;

    /// <summary>The first values of WTS_CONNECTSTATE_CLASS.</summary>
    private static readonly string[] States =
    [
        "active",
        "connected",
        "connecting",
        "shadowing",
        "disconnected",
        "idle",
    ];

    public static List<(int Id, string State)> Sessions()
    {
        var found = new List<(int, string)>();
        var isRead = WTSEnumerateSessionsW(
            WTS_CURRENT_SERVER_HANDLE,
            reserved: 0,
            version: 1,
            out var sessions,
            out var count
        );
        if (!isRead)
            return found;

        for (var i = 0; i < count; i++)
        {
            // WTS_SESSION_INFOW is an id, a pointer and a state, each padded to the size of a pointer.
            var entry = sessions + (i * 3 * nint.Size);
            var id = Marshal.ReadInt32(entry);
            var state = Marshal.ReadInt32(entry, 2 * nint.Size);
            found.Add((id, States.ElementAtOrDefault(state) ?? "closing"));
        }

        WTSFreeMemory(sessions);
        return found;
    }

    /// <returns>Null for a session that nobody is logged on to.</returns>
    public static string? UserOf(int session) => Text(session, WTSUserName);

    public static string? DomainOf(int session) => Text(session, WTSDomainName);

    public static DateTimeOffset? LogonTimeOf(int session)
    {
        var isRead = WTSQuerySessionInformationW(
            WTS_CURRENT_SERVER_HANDLE,
            session,
            WTSSessionInfo,
            out var buffer,
            out var bytes
        );
        if (!isRead)
            return null;

        var fileTime = bytes >= LogonTimeOffset + sizeof(long) ? Marshal.ReadInt64(buffer, LogonTimeOffset) : 0;
        WTSFreeMemory(buffer);
        return fileTime > 0 ? new DateTimeOffset(DateTime.FromFileTimeUtc(fileTime)) : null;
    }

    /// <returns>Null unless the caller is SYSTEM.</returns>
    public static SafeAccessTokenHandle? TokenOf(int session) =>
        WTSQueryUserToken(session, out var token) ? token : null;

    /// <returns>Null when the logoff has begun; otherwise the error.</returns>
    public static string? LogOff(int session)
    {
        var hasBegun = WTSLogoffSession(WTS_CURRENT_SERVER_HANDLE, session, wait: false);
        return hasBegun ? null : Marshal.GetLastPInvokeErrorMessage().Trim();
    }

    private static string? Text(int session, int kind)
    {
        var isRead = WTSQuerySessionInformationW(WTS_CURRENT_SERVER_HANDLE, session, kind, out var buffer, out _);
        if (!isRead)
            return null;

        var text = Marshal.PtrToStringUni(buffer);
        WTSFreeMemory(buffer);
        return string.IsNullOrEmpty(text) ? null : text;
    }

    [LibraryImport("wtsapi32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool WTSEnumerateSessionsW(
        nint server,
        uint reserved,
        uint version,
        out nint sessions,
        out int count
    );

    [LibraryImport("wtsapi32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool WTSQuerySessionInformationW(
        nint server,
        int session,
        int kind,
        out nint buffer,
        out uint bytes
    );

    [LibraryImport("wtsapi32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool WTSQueryUserToken(int session, out SafeAccessTokenHandle token);

    [LibraryImport("wtsapi32", SetLastError = true)]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool WTSLogoffSession(nint server, int session, [MarshalAs(UnmanagedType.Bool)] bool wait);

    [LibraryImport("wtsapi32")]
    private static partial void WTSFreeMemory(nint memory);
}
