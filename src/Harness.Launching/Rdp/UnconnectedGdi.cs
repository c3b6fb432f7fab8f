using System.Runtime.InteropServices;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>
/// Gives a frame buffer to an instance that is never connected. Up to 3.30, gdi_init makes the caches for drawing
/// orders. Later versions make them while connecting, and gdi_init crashes without them. No drawing orders are ever
/// drawn here, so it is lent empty ones for the length of the call.
/// </summary>
internal static unsafe class UnconnectedGdi
{
    /// <summary>The library's headers do not show its caches. It has 7, of which the largest is far smaller.</summary>
    private const int CacheCount = 16;
    private const int CacheBytes = 4096;

    /// <returns>0 for failure.</returns>
    public static int Init(nint instance)
    {
        var table = (nint*)NativeMemory.AllocZeroed(CacheBytes);
        for (var index = 0; index < CacheCount; index++)
            table[index] = (nint)NativeMemory.AllocZeroed(CacheBytes);
        ref var caches = ref Pointer(Pointer(instance, Offsets.Context), Offsets.Caches);
        caches = (nint)table;

        var success = gdi_init(instance, RdpConstants.PIXEL_FORMAT_BGRX32);

        var isStillLent = caches == (nint)table;
        if (isStillLent)
            caches = 0;
        else if (success == 0)
            return 0; // The library may have freed them as it gave up.
        for (var index = 0; index < CacheCount; index++)
            NativeMemory.Free((void*)table[index]);
        NativeMemory.Free(table);
        return success;
    }
}
