using System.Runtime.InteropServices;

namespace Harness.Agent.Sessions;

/// <summary>An account as the system's library knows it, which includes those of a domain.</summary>
internal sealed partial record LinuxAccount(string Name, uint Uid, uint Gid, string Home)
{
    private const int BufferBytes = 64 << 10;

    public static uint OwnUid => geteuid();

    /// <summary>A name with a domain is looked up with it, so it never means a local user of the same name.</summary>
    public static unsafe LinuxAccount? Find(AccountName account)
    {
        var name = account.IsLocalTo(Environment.MachineName) ? account.User : account.Written;
        var buffer = stackalloc byte[BufferBytes];
        var status = getpwnam_r(name, out var entry, buffer, BufferBytes, out var found);
        if (status != 0 || found == 0)
            return null;

        return new(Marshal.PtrToStringUTF8(entry.Name)!, entry.Uid, entry.Gid, Marshal.PtrToStringUTF8(entry.Home)!);
    }

    public IReadOnlyList<string> Groups()
    {
        var ids = new uint[ushort.MaxValue + 1];
        var count = ids.Length;
        var status = getgrouplist(Name, Gid, ids, ref count);
        if (status < 0)
            throw new IOException($"The groups of {Name} cannot be listed.");

        // The name is the first field of a group's entry.
        var entries = ids.Take(count).Select(getgrgid).Where(entry => entry != 0);
        return [.. entries.Select(entry => Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(entry))!)];
    }

    [LibraryImport("libc")]
    private static partial uint geteuid();

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static unsafe partial int getpwnam_r(
        string name,
        out Passwd entry,
        byte* buffer,
        nuint bytes,
        out nint found
    );

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int getgrouplist(string name, uint group, [Out] uint[] groups, ref int count);

    [LibraryImport("libc")]
    private static partial nint getgrgid(uint group);

    [StructLayout(LayoutKind.Sequential)]
    private struct Passwd
    {
        public nint Name;
        public nint Password;
        public uint Uid;
        public uint Gid;
        public nint FullName;
        public nint Home;
        public nint Shell;
    }
}
