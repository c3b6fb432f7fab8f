using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using System.Text;
using Harness.Protocol.Messages;
using Microsoft.Win32.SafeHandles;

namespace Harness.Agent.Logging;

/// <summary>
/// Reads the end of a log that a user wrote, for the privileged monitor. The user decides what is at that path, so
/// it is opened without following a link, and the open file is then checked: a plain one, with no second name.
/// </summary>
internal static partial class UserLog
{
    private const int O_NOCTTY = 0x100;
    private const int O_NONBLOCK = 0x800;
    private const int O_CLOEXEC = 0x80000;
    private const int AT_EMPTY_PATH = 0x1000;
    private const uint STATX_BASIC_STATS = 0x7ff;
    private const int S_IFMT = 0xF000;
    private const int S_IFREG = 0x8000;

    private const uint GENERIC_READ = 0x80000000;
    private const uint FILE_FLAG_OPEN_REPARSE_POINT = 0x00200000;
    private const uint FILE_FLAG_BACKUP_SEMANTICS = 0x02000000;

    /// <summary>Alone, it gives the other end of a pipe no right to act as the monitor.</summary>
    private const uint SECURITY_SQOS_PRESENT = 0x00100000;

    private static readonly bool IsArm =
        RuntimeInformation.ProcessArchitecture is Architecture.Arm64 or Architecture.Arm;
    private static readonly int O_NOFOLLOW = IsArm ? 0x8000 : 0x20000;

    /// <returns>Null unless it is a plain file of that user's.</returns>
    public static string? ReadOnLinux(string path, uint owner)
    {
        var descriptor = open(path, O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (descriptor < 0)
            return null;

        using var file = new SafeFileHandle(descriptor, ownsHandle: true);
        if (statx(descriptor, "", AT_EMPTY_PATH, STATX_BASIC_STATS, out var status) != 0)
            return null;

        var isPlain = (status.Mode & S_IFMT) == S_IFREG && status.Links == 1;
        return isPlain && status.Owner == owner ? Tail(file) : null;
    }

    /// <returns>Null unless it is a plain file in a plain folder.</returns>
    [SupportedOSPlatform("windows")]
    public static string? ReadOnWindows(string path)
    {
        // While the folder is open so, nobody can rename it and put a link in its place.
        using var folder = OpenWithoutFollowing(Path.GetDirectoryName(path)!);
        if (!IsPlain(folder))
            return null;

        using var file = OpenWithoutFollowing(path);
        if (!IsPlain(file) || File.GetAttributes(file).HasFlag(FileAttributes.Directory))
            return null;

        // An empty folder can be made a link even while it is open.
        var expected = Path.Join(FinalPath(folder), Path.GetFileName(path));
        var isInFolder = IsPlain(folder) && FinalPath(file).Equals(expected, StringComparison.OrdinalIgnoreCase);
        return isInFolder ? Tail(file) : null;
    }

    private static string Tail(SafeFileHandle file)
    {
        var tail = new byte[AgentLogEntry.TailBytes];
        var start = Math.Max(0, RandomAccess.GetLength(file) - tail.Length);
        var length = RandomAccess.Read(file, tail, start);
        return Encoding.UTF8.GetString(tail, 0, length);
    }

    /// <summary>Opens a file or a folder. Of a link it opens the link, and not its target.</summary>
    private static SafeFileHandle OpenWithoutFollowing(string path)
    {
        const uint Flags = FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS | SECURITY_SQOS_PRESENT;
        return CreateFileW(path, GENERIC_READ, FileShare.ReadWrite, security: 0, FileMode.Open, Flags, template: 0);
    }

    private static bool IsPlain(SafeFileHandle handle)
    {
        if (handle.IsInvalid || !GetFileInformationByHandle(handle, out var information))
            return false;

        var attributes = (FileAttributes)information.Attributes;
        return !attributes.HasFlag(FileAttributes.ReparsePoint) && information.Links <= 1;
    }

    private static string FinalPath(SafeFileHandle handle)
    {
        var path = new char[1024];
        var length = GetFinalPathNameByHandleW(handle, path, path.Length, 0);
        return length < path.Length ? new string(path, 0, length) : "";
    }

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int open(string path, int flags);

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int statx(int descriptor, string path, int flags, uint wanted, out LinuxStatus status);

    [LibraryImport("kernel32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial SafeFileHandle CreateFileW(
        string path,
        uint access,
        FileShare share,
        nint security,
        FileMode mode,
        uint flags,
        nint template
    );

    [LibraryImport("kernel32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    private static partial bool GetFileInformationByHandle(SafeFileHandle file, out WindowsStatus information);

    [LibraryImport("kernel32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial int GetFinalPathNameByHandleW(SafeFileHandle file, [Out] char[] path, int room, uint flags);

    /// <summary>struct statx.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 256)]
    private struct LinuxStatus
    {
        [FieldOffset(16)]
        public uint Links;

        [FieldOffset(20)]
        public uint Owner;

        [FieldOffset(28)]
        public ushort Mode;
    }

    /// <summary>BY_HANDLE_FILE_INFORMATION.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 52)]
    private struct WindowsStatus
    {
        [FieldOffset(0)]
        public int Attributes;

        [FieldOffset(40)]
        public uint Links;
    }
}
