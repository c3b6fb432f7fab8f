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

    private static IEnumerable<string> OfProcesses() =>
        // The name is the first field of a passwd entry. The library is asked, and not /etc/passwd, because of domain accounts.
        LinuxKernel
            .ProcessOwners()
            .Select(getpwuid)
            .Where(entry => entry != 0)
            .Select(entry => Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(entry))!);

    private static List<string> OfSessions()
    {
        var users = new List<string>();
        if (!WTSEnumerateSessionsW(0, 0, 1, out var sessions, out var count))
            return users;
        for (var i = 0; i < count; i++)
        {
            // Each entry is an id, a pointer and a state, all padded to the size of a pointer.
            if (
                !WTSQuerySessionInformationW(
                    0,
                    Marshal.ReadInt32(sessions, i * 3 * nint.Size),
                    UserNameClass,
                    out var name,
                    out _
                )
            )
            {
                continue;
            }

            if (Marshal.PtrToStringUni(name) is [_, ..] user)
                users.Add(user);
            WTSFreeMemory(name);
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
