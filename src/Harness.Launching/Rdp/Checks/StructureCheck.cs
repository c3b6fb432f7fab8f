using System.Runtime.InteropServices;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp.Checks;

/// <summary>Has the library fill in its structures, and looks for what it wrote at <see cref="Offsets"/>.</summary>
internal static unsafe class StructureCheck
{
    // The library does not try to connect with a side below 200.
    private const uint Width = 320;
    private const uint Height = 240;

    /// <summary>A row may be padded, but a value this large is not the length of one.</summary>
    private const uint ImplausibleStride = 4096;

    private static bool _calledPreConnect;
    private static bool _calledLoadChannels;

    /// <summary>An instance that does not fit is not freed, because freeing it could crash.</summary>
    public static void Run()
    {
        var instance = freerdp_new();
        if (instance == 0 || freerdp_context_new(instance) == 0)
            throw new LibraryMisfitException("it could not make a context");

        var context = Follow(instance, Offsets.Context, "freerdp.context");
        CheckContext(instance, context);
        CheckFrameBuffer(instance, context);
        CheckUpdates(context);
        CheckConnectCallbacks(instance);

        gdi_free(instance);
        freerdp_context_free(instance);
        freerdp_free(instance);
    }

    private static void CheckContext(nint instance, nint context)
    {
        Expect(Read(context, CheckOffsets.Owner) == instance, "freerdp.context");
        ExpectOwned(context, Offsets.Input, "rdpContext.input");
        ExpectOwned(context, Offsets.Update, "rdpContext.update");
        Follow(context, Offsets.Core, "rdpContext.rdp");
        Expect(Read(context, Offsets.Codecs) == 0, "rdpContext.codecs");
        Expect(Read(context, Offsets.Caches) == 0, "rdpContext.cache");

        var settings = Follow(context, Offsets.Settings, "rdpContext.settings");
        var instanceKey = (int)freerdp_settings_get_key_for_name("FreeRDP_instance");
        Expect((nint)freerdp_settings_get_pointer_writable(settings, instanceKey) == instance, "rdpContext.settings");

        var events = Follow(context, Offsets.Events, "rdpContext.pubSub");
        foreach (var name in new[] { "ChannelConnected", "ChannelDisconnected" })
        {
            if (PubSub_FindEventType(events, name) == 0)
                throw new LibraryMisfitException($"it has no event {name}");
        }
    }

    private static void CheckFrameBuffer(nint instance, nint context)
    {
        TrySet(context, SettingName.DesktopWidth, Width);
        TrySet(context, SettingName.DesktopHeight, Height);
        if (UnconnectedGdi.Init(instance) == 0)
            throw new LibraryMisfitException("it could not make a frame buffer");

        ExpectOwned(context, Offsets.Gdi, "rdpContext.gdi");
        var gdi = Pointer(context, Offsets.Gdi);
        Follow(gdi, Offsets.Pixels, "rdpGdi.primary_buffer");
        Expect(UInt32At(gdi, Offsets.Width) == Width, "rdpGdi.width");
        Expect(UInt32At(gdi, Offsets.Height) == Height, "rdpGdi.height");
        Expect(UInt32At(gdi, Offsets.Stride) is >= Width * sizeof(uint) and < ImplausibleStride, "rdpGdi.stride");
    }

    private static void CheckUpdates(nint context)
    {
        var update = Pointer(context, Offsets.Update);
        Expect(Addresses.IsInALibrary(Read(update, Offsets.FrameMarker)), "rdpUpdate.SurfaceFrameMarker");
        Expect(Addresses.IsInALibrary(Read(update, Offsets.FrameAcknowledge)), "rdpUpdate.SurfaceFrameAcknowledge");
        var mouse = Follow(update, Offsets.Mouse, "rdpUpdate.pointer");
        Expect(!Addresses.IsInALibrary(mouse), "rdpUpdate.pointer");
    }

    /// <summary>
    /// Nothing is dialled: the second callback gives up, and no host is set. PostConnect lies between the two.
    /// </summary>
    private static void CheckConnectCallbacks(nint instance)
    {
        Pointer(instance, Offsets.PreConnect) = (nint)(delegate* unmanaged<nint, int>)&NotePreConnect;
        Pointer(instance, Offsets.LoadChannels) = (nint)(delegate* unmanaged<nint, int>)&NoteLoadChannels;
        _ = freerdp_connect(instance);
        Expect(_calledPreConnect, "freerdp.PreConnect");
        Expect(_calledLoadChannels, "freerdp.LoadChannels");
    }

    [UnmanagedCallersOnly]
    private static int NotePreConnect(nint instance)
    {
        _calledPreConnect = true;
        return 1;
    }

    [UnmanagedCallersOnly]
    private static int NoteLoadChannels(nint instance)
    {
        _calledLoadChannels = true;
        return 0;
    }

    /// <summary>Expects a part of the context that begins with a pointer back to the context.</summary>
    private static void ExpectOwned(nint context, int offset, string field)
    {
        var part = Follow(context, offset, field);
        Expect(Read(part, CheckOffsets.Owner) == context, field);
    }

    /// <returns>What the field points to.</returns>
    private static nint Follow(nint structure, int offset, string field)
    {
        var target = Read(structure, offset);
        Expect(Addresses.IsReadable(target, sizeof(nint)), field);
        return target;
    }

    /// <returns>-1 where there is no memory.</returns>
    private static nint Read(nint structure, int offset) =>
        Addresses.IsReadable(structure + offset, sizeof(nint)) ? Pointer(structure, offset) : -1;

    private static void Expect(bool isThere, string field)
    {
        if (!isThere)
            throw new LibraryMisfitException($"its field {field} is not in the usual place");
    }
}
