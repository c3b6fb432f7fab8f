using System.Runtime.InteropServices;

namespace Harness.Launching.Rdp;

/// <summary>FreeRDP 3's libraries. What returns an int returns 0 for failure, unless it says otherwise.</summary>
internal static unsafe partial class Native
{
    public const string Core = "libfreerdp3.so.3";
    public const string Client = "libfreerdp-client3.so.3";
    public const string Base = "libwinpr3.so.3";

    // These two functions of the client library are handed to FreeRDP, and never called from here.
    public const string LoadChannels = "freerdp_client_load_channels";
    public const string LoadAddin = "freerdp_channels_load_static_addin_entry";

    /// <summary>Added to a structure allocated here, whose end may move with the version or the build.</summary>
    public const int RoomToGrow = 4096;

    /// <summary>The pointer field at an offset of a structure, to be read or written.</summary>
    public static ref nint Pointer(nint structure, int offset) => ref *(nint*)(structure + offset);

    public static uint UInt32At(nint structure, int offset) => *(uint*)(structure + offset);

    public static ushort UInt16At(nint structure, int offset) => *(ushort*)(structure + offset);

    /// <summary>Calls one of the library's callbacks for drawing.</summary>
    public static int Call(nint callback, nint owner, nint message) =>
        ((delegate* unmanaged<nint, nint, int>)callback)(owner, message);

    public static uint Setting(nint context, SettingName name) =>
        freerdp_settings_get_uint32(Pointer(context, Offsets.Settings), Key(name));

    public static bool TrySet(nint context, SettingName name, uint value) =>
        freerdp_settings_set_uint32(Pointer(context, Offsets.Settings), Key(name), value) != 0;

    public static bool TrySet(nint context, SettingName name, bool value) =>
        freerdp_settings_set_bool(Pointer(context, Offsets.Settings), Key(name), value ? 1 : 0) != 0;

    public static string Text(nint utf8) => Marshal.PtrToStringUTF8(utf8) ?? "";

    public static nint ClientFunction(string name) => NativeLibrary.GetExport(NativeLibrary.Load(Client), name);

    /// <summary>The number of a setting, which differs between versions. It is negative for an unknown one.</summary>
    public static int Key(SettingName name) => (int)freerdp_settings_get_key_for_name($"FreeRDP_{name}");

    [LibraryImport(Core)]
    public static partial nint freerdp_get_version_string();

    [LibraryImport(Core)]
    public static partial int freerdp_register_addin_provider(nint provider, uint flags);

    [LibraryImport(Core)]
    public static partial nint freerdp_new();

    [LibraryImport(Core)]
    public static partial int freerdp_context_new(nint instance);

    [LibraryImport(Core)]
    public static partial void freerdp_context_free(nint instance);

    [LibraryImport(Core)]
    public static partial void freerdp_free(nint instance);

    /// <returns>0 for success.</returns>
    [LibraryImport(Client)]
    public static partial int freerdp_client_settings_parse_command_line(
        nint settings,
        int count,
        nint* arguments,
        int allowUnknown
    );

    [LibraryImport(Core)]
    public static partial int freerdp_settings_set_bool(nint settings, int key, int value);

    [LibraryImport(Core)]
    public static partial int freerdp_settings_set_uint32(nint settings, int key, uint value);

    [LibraryImport(Core)]
    public static partial uint freerdp_settings_get_uint32(nint settings, int key);

    [LibraryImport(Core)]
    public static partial byte* freerdp_settings_get_pointer_writable(nint settings, int key);

    [LibraryImport(Core)]
    public static partial int freerdp_connect(nint instance);

    [LibraryImport(Core)]
    public static partial int freerdp_disconnect(nint instance);

    [LibraryImport(Core)]
    public static partial int freerdp_abort_connect_context(nint context);

    [LibraryImport(Core)]
    public static partial int freerdp_shall_disconnect_context(nint context);

    [LibraryImport(Core)]
    public static partial uint freerdp_get_event_handles(nint context, nint* handles, uint most);

    [LibraryImport(Core)]
    public static partial int freerdp_check_event_handles(nint context);

    [LibraryImport(Core)]
    public static partial uint freerdp_get_last_error(nint context);

    [LibraryImport(Core)]
    public static partial nint freerdp_get_last_error_name(uint error);

    [LibraryImport(Core, StringMarshalling = StringMarshalling.Utf8)]
    public static partial void freerdp_set_last_error_ex(
        nint context,
        uint error,
        string function,
        string file,
        int line
    );

    [LibraryImport(Core)]
    public static partial int freerdp_get_stats(
        nint core,
        out ulong bytesIn,
        nint bytesOut,
        nint packetsIn,
        nint packetsOut
    );

    [LibraryImport(Core)]
    public static partial int freerdp_input_send_keyboard_event(nint input, ushort flags, byte scanCode);

    [LibraryImport(Core)]
    public static partial int gdi_init(nint instance, uint format);

    [LibraryImport(Core)]
    public static partial int gdi_resize(nint gdi, uint width, uint height);

    [LibraryImport(Core)]
    public static partial void gdi_free(nint instance);

    [LibraryImport(Core)]
    public static partial int gdi_graphics_pipeline_init(nint gdi, nint pipeline);

    [LibraryImport(Core)]
    public static partial void gdi_graphics_pipeline_uninit(nint gdi, nint pipeline);

    [LibraryImport(Core)]
    public static partial int freerdp_client_codecs_prepare(nint codecs, uint which, uint width, uint height);

    [LibraryImport(Base)]
    public static partial nint WLog_GetRoot();

    [LibraryImport(Base)]
    public static partial int WLog_SetLogAppenderType(nint log, uint type);

    [LibraryImport(Base)]
    public static partial nint WLog_GetLogAppender(nint log);

    [LibraryImport(Base, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int WLog_ConfigureAppender(nint appender, string setting, void* value);

    [LibraryImport(Base)]
    public static partial uint WaitForMultipleObjects(uint count, nint* handles, int all, uint ms);

    /// <returns>0 for success.</returns>
    [LibraryImport(Base, StringMarshalling = StringMarshalling.Utf8)]
    public static partial int PubSub_Subscribe(nint events, string name, delegate* unmanaged<nint, nint, void> handler);

    [LibraryImport(Base, StringMarshalling = StringMarshalling.Utf8)]
    public static partial nint PubSub_FindEventType(nint events, string name);

    [LibraryImport(Base)]
    public static partial void PubSub_AddEventTypes(nint events, nint eventTypes, nuint count);

    [LibraryImport(Core, StringMarshalling = StringMarshalling.Utf8)]
    public static partial nint freerdp_settings_get_key_for_name(string name);
}
