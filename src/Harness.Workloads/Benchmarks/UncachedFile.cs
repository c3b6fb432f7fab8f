using System.Runtime.InteropServices;
using Harness.Protocol.Messages;
using Microsoft.Win32.SafeHandles;

namespace Harness.Workloads.Benchmarks;

/// <summary>
/// A file of random data that bypasses this system's cache, and is gone when it is closed or its process is killed.
/// </summary>
internal sealed partial class UncachedFile : IDisposable
{
    private const FileOptions FILE_FLAG_NO_BUFFERING = (FileOptions)0x20000000;
    private const int F_SETFL = 4;

    private static readonly int O_DIRECT =
        RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? 0x10000 : 0x4000;

    private readonly SafeFileHandle _handle;
    private readonly long _size;

    public UncachedFile(BenchOrder order)
    {
        var path = Path.Combine(order.Folder, $"vdi-harness-bench-{Guid.NewGuid():N}");
        _size = (long)order.FileMb << 20;

        var options = FileOptions.WriteThrough;

        // Without the asynchronous flag, Windows lets only one request at a time through a handle.
        if (OperatingSystem.IsWindows())
            options |= FILE_FLAG_NO_BUFFERING | FileOptions.DeleteOnClose | FileOptions.Asynchronous;

        _handle = File.OpenHandle(path, FileMode.CreateNew, FileAccess.ReadWrite, FileShare.None, options);

        if (!OperatingSystem.IsWindows())
        {
            File.Delete(path);
            var isUncached = TryBypassLinuxCache(order.Folder);
            if (!isUncached)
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
        // Uncached access needs a buffer that begins at a multiple of the block's size.
        var pinned = GC.AllocateArray<byte>(size + DiskBenchmarks.Small, pinned: true);
        var address = Marshal.UnsafeAddrOfPinnedArrayElement(pinned, 0);
        var padding = (int)(-address & (DiskBenchmarks.Small - 1));
        var aligned = pinned.AsMemory(padding, size);
        Random.Shared.NextBytes(pinned);
        var next = 0L;
        return () =>
        {
            var blocks = _size / size;
            long index;
            if (atRandom)
            {
                index = Random.Shared.NextInt64(blocks);
            }
            else
            {
                index = next % blocks;
                next++;
            }

            // No two blocks are alike, or the storage would keep only one.
            for (var block = 0; writes && block < size; block += DiskBenchmarks.Small)
                Random.Shared.NextBytes(aligned.Span.Slice(block, 8));
            if (writes)
                RandomAccess.Write(_handle, aligned.Span, index * size);
            else
                RandomAccess.Read(_handle, aligned.Span, index * size);
        };
    }

    public void Dispose() => _handle.Dispose();

    private bool TryBypassLinuxCache(string folder)
    {
        if (!OperatingSystem.IsLinux() || new DriveInfo(folder).DriveType == DriveType.Ram)
            return false;

        return fcntl(_handle, F_SETFL, O_DIRECT) == 0;
    }

    [LibraryImport("libc")]
    private static partial int fcntl(SafeFileHandle file, int command, int flags);
}
