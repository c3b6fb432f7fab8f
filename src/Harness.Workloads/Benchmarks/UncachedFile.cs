using System.Runtime.InteropServices;
using Harness.Protocol.Messages;
using Microsoft.Win32.SafeHandles;

namespace Harness.Workloads.Benchmarks;

/// <summary>A file of random data that bypasses this system's cache, and is gone when it is closed or its process is killed.</summary>
internal sealed partial class UncachedFile : IDisposable
{
    private const FileOptions NoBuffering = (FileOptions)0x20000000;

    private readonly SafeFileHandle _handle;
    private readonly long _size;

    public UncachedFile(BenchOrder order)
    {
        const int SetFlags = 4;
        var path = Path.Combine(order.Folder, $"vdi-harness-bench-{Guid.NewGuid():N}");
        _size = (long)order.FileMb << 20;
        // Without the asynchronous flag, Windows lets only one request at a time through a handle.
        _handle = File.OpenHandle(
            path,
            FileMode.CreateNew,
            FileAccess.ReadWrite,
            FileShare.None,
            FileOptions.WriteThrough
                | (OperatingSystem.IsWindows() ? NoBuffering | FileOptions.DeleteOnClose | FileOptions.Asynchronous : 0)
        );
        if (!OperatingSystem.IsWindows())
        {
            File.Delete(path);
            if (
                !OperatingSystem.IsLinux()
                || new DriveInfo(order.Folder).DriveType == DriveType.Ram
                || fcntl(
                    _handle,
                    SetFlags,
                    RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? 0x10000 : 0x4000
                ) != 0
            )
            {
                throw new IOException(
                    $"{order.Folder} allows no uncached access to a disk. Choose another with --folder."
                );
            }
        }
        // A block that was never written is not read from the disk.
        var fill = Access(DiskBenchmarks.Large, writes: true, atRandom: false);
        for (var mb = 0; mb < order.FileMb; mb++)
            fill();
    }

    /// <returns>One request after another, for one thread.</returns>
    public Action Access(int size, bool writes, bool atRandom)
    {
        var pinned = GC.AllocateArray<byte>(size + DiskBenchmarks.Small, pinned: true);
        var aligned = pinned.AsMemory(
            (int)(-Marshal.UnsafeAddrOfPinnedArrayElement(pinned, 0) & (DiskBenchmarks.Small - 1)),
            size
        );
        Random.Shared.NextBytes(pinned);
        var next = 0L;
        return () =>
        {
            var at = size * (atRandom ? Random.Shared.NextInt64(_size / size) : next++ % (_size / size));
            // No two blocks are alike, or the storage would keep only one.
            for (var block = 0; writes && block < size; block += DiskBenchmarks.Small)
                Random.Shared.NextBytes(aligned.Span.Slice(block, 8));
            if (writes)
                RandomAccess.Write(_handle, aligned.Span, at);
            else
                RandomAccess.Read(_handle, aligned.Span, at);
        };
    }

    public void Dispose() => _handle.Dispose();

    [LibraryImport("libc")]
    private static partial int fcntl(SafeFileHandle file, int command, int flags);
}
