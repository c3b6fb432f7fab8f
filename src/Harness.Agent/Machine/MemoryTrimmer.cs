using System.Runtime.InteropServices;

namespace Harness.Agent.Machine;

/// <summary>
/// Starting up leaves megabytes of garbage and of the compiler's scratch memory, which a whole farm of agents would
/// keep.
/// </summary>
internal sealed partial class MemoryTrimmer
{
    private const int M_ARENA_MAX = -8;
    private const double FirstDueMs = 4000;

    private static readonly bool HasGlibc =
        OperatingSystem.IsLinux()
        && NativeLibrary.TryGetExport(NativeLibrary.GetMainProgramHandle(), nameof(malloc_trim), out _);

    private double _dueMs = FirstDueMs;

    /// <summary>
    /// Make it before any thread starts: glibc gives each thread a heap of its own, and can trim only the first.
    /// </summary>
    public MemoryTrimmer()
    {
        if (HasGlibc)
            _ = mallopt(M_ARENA_MAX, 1);
    }

    /// <summary>Hands unused memory back to the system, at ever longer intervals.</summary>
    public void TrimIfDue(double nowMs)
    {
        if (nowMs < _dueMs)
            return;

        _dueMs = 2 * nowMs;
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        GC.WaitForPendingFinalizers();
        if (HasGlibc)
            _ = malloc_trim(keep: 0);
    }

    [LibraryImport("libc")]
    private static partial int mallopt(int parameter, int value);

    [LibraryImport("libc")]
    private static partial int malloc_trim(nuint keep);
}
