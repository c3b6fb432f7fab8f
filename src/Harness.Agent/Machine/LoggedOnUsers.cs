using System.Runtime.InteropServices;

namespace Harness.Agent.Machine;

/// <summary>Who has a session on this machine, connected or not.</summary>
internal static partial class LoggedOnUsers
{
    public static IEnumerable<string> Read()
    {
        if (OperatingSystem.IsWindows())
            return OfSessions().Distinct();

        return OperatingSystem.IsLinux() ? OfProcesses().Distinct() : [];
    }

    /// <summary>The library is asked, and not /etc/passwd, because of domain accounts.</summary>
    public static string? NameOfUid(uint uid)
    {
        var entry = getpwuid(uid);

        // The name is the first field of a passwd entry.
        return entry == 0 ? null : Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(entry));
    }

    /// <returns>Null for a Windows session that nobody is logged on to.</returns>
    public static string? NameOfSession(int session) => Wts.UserOf(session);

    private static IEnumerable<string> OfProcesses() => LinuxProcesses.Owners().Select(NameOfUid).OfType<string>();

    private static IEnumerable<string> OfSessions() =>
        Wts.Sessions().Select(session => Wts.UserOf(session.Id)).OfType<string>();

    [LibraryImport("libc")]
    private static partial nint getpwuid(uint user);
}
