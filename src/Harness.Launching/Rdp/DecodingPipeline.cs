using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>
/// FreeRDP's decoder for the graphics pipeline, without a channel. It keeps the surfaces and the cache, as a channel
/// would.
/// </summary>
internal sealed unsafe class DecodingPipeline : IDisposable
{
    private static readonly ConcurrentDictionary<nint, DecodingPipeline> ByAddress = new();

    private readonly Dictionary<ushort, nint> _surfaces = [];
    private readonly Dictionary<ushort, nint> _cache = [];
    private readonly nint _gdi;

    public DecodingPipeline(nint gdi)
    {
        _gdi = gdi;
        ByAddress[Address] = this;
        Pointer(Address, Offsets.GetSurfaceIds) = (nint)
            (delegate* unmanaged<nint, ushort**, ushort*, int>)&ListSurfaces;
        Pointer(Address, Offsets.GetSurfaceData) = (nint)(delegate* unmanaged<nint, ushort, nint>)&GetSurface;
        Pointer(Address, Offsets.SetSurfaceData) = (nint)(delegate* unmanaged<nint, ushort, nint, int>)&SetSurface;
        Pointer(Address, Offsets.GetCacheSlotData) = (nint)(delegate* unmanaged<nint, ushort, nint>)&GetCached;
        Pointer(Address, Offsets.SetCacheSlotData) = (nint)(delegate* unmanaged<nint, ushort, nint, int>)&SetCached;
        if (gdi_graphics_pipeline_init(gdi, Address) == 0)
            throw new InsufficientMemoryException();
    }

    /// <summary>
    /// The address of an RdpgfxClientContext, which the library fills with its callbacks for drawing.
    /// </summary>
    public nint Address { get; } = (nint)NativeMemory.AllocZeroed(Layouts.PipelineSize + RoomToGrow);

    public void Dispose()
    {
        RemoveEach(_surfaces, Offsets.DeleteSurface);
        RemoveEach(_cache, Offsets.EvictCacheEntry);
        gdi_graphics_pipeline_uninit(_gdi, Address);
        ByAddress.TryRemove(Address, out _);
        NativeMemory.Free((void*)Address);
    }

    /// <summary>The caller frees the list.</summary>
    [UnmanagedCallersOnly]
    private static int ListSurfaces(nint pipeline, ushort** ids, ushort* count)
    {
        var all = ByAddress[pipeline]._surfaces.Keys.ToArray();
        *count = (ushort)all.Length;
        *ids = (ushort*)NativeMemory.Alloc((nuint)all.Length, sizeof(ushort));
        all.CopyTo(new Span<ushort>(*ids, all.Length));
        return 0;
    }

    [UnmanagedCallersOnly]
    private static nint GetSurface(nint pipeline, ushort id) => ByAddress[pipeline]._surfaces.GetValueOrDefault(id);

    [UnmanagedCallersOnly]
    private static int SetSurface(nint pipeline, ushort id, nint data) => Set(ByAddress[pipeline]._surfaces, id, data);

    [UnmanagedCallersOnly]
    private static nint GetCached(nint pipeline, ushort slot) => ByAddress[pipeline]._cache.GetValueOrDefault(slot);

    [UnmanagedCallersOnly]
    private static int SetCached(nint pipeline, ushort slot, nint data) => Set(ByAddress[pipeline]._cache, slot, data);

    private static int Set(Dictionary<ushort, nint> table, ushort key, nint data)
    {
        if (data == 0)
            table.Remove(key);
        else
            table[key] = data;
        return 0;
    }

    /// <param name="callback">The offset of a callback whose message holds nothing but the key.</param>
    private void RemoveEach(Dictionary<ushort, nint> table, int callback)
    {
        foreach (var key in table.Keys.ToList())
        {
            var message = key;
            _ = Call(Pointer(Address, callback), Address, (nint)(&message));
        }
    }
}
