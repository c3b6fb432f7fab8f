using System.Runtime.InteropServices;

namespace Harness.Agent.Machine;

/// <summary>Who has a session on this machine, connected or not.</summary>
internal static partial class LoggedOnUsers
{
    private const int UserNameClass = 5;

    public static IEnumerable<string> Read() =>
        (
            OperatingSystem.IsWindows() ? OfSessions()
            : OperatingSystem.IsLinux() ? OfProcesses()
            : []
        ).Distinct();

    /// <summary>The library is asked, and not /etc/passwd, because of domain accounts.</summary>
    public static string? NameOfUid(uint uid)
    {
        var entry = getpwuid(uid);
        // The name is the first field of a passwd entry.
        return entry == 0 ? null : Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(entry));
    }

    /// <returns>Null for a Windows session that nobody is logged on to.</returns>
    public static string? NameOfSession(int session)
    {
        if (!WTSQuerySessionInformationW(0, session, UserNameClass, out var buffer, out _))
            return null;
        var name = Marshal.PtrToStringUni(buffer);
        WTSFreeMemory(buffer);
        return string.IsNullOrEmpty(name) ? null : name;
    }

    private static IEnumerable<string> OfProcesses() => LinuxKernel.ProcessOwners().Select(NameOfUid).OfType<string>();

    private static List<string> OfSessions()
    {
        var users = new List<string>();
        if (!WTSEnumerateSessionsW(0, 0, 1, out var sessions, out var count))
            return users;
        for (var i = 0; i < count; i++)
        {
            // Each entry is an id, a pointer and a state, all padded to the size of a pointer.
            var session = Marshal.ReadInt32(sessions, i * 3 * nint.Size);
            if (NameOfSession(session) is { } user)
                users.Add(user);
        }
        WTSFreeMemory(sessions);
        return users;
    }

    [LibraryImport("libc")]
    private static partial nint getpwuid(uint user);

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
    private static partial void WTSFreeMemory(nint memory);
}
