using System.Runtime.InteropServices;
using static Harness.Launching.Rdp.Native;

namespace Harness.Launching.Rdp;

/// <summary>Takes FreeRDP's own messages, which it would print with nothing to say whose they are.</summary>
internal static unsafe class LibraryLog
{
    private static Action<string> _hear = _ => { };

    /// <param name="hear">Is called on the thread that had something to say.</param>
    public static void SendTo(Action<string> hear)
    {
        _hear = hear;
        var callbacks = stackalloc byte[Layouts.LogCallbacksSize];
        Pointer((nint)callbacks, Offsets.LogMessage) = (nint)(delegate* unmanaged<nint, int>)&Logged;
        var root = WLog_GetRoot();
        if (WLog_SetLogAppenderType(root, RdpConstants.WLOG_APPENDER_CALLBACK) != 0)
            _ = WLog_ConfigureAppender(WLog_GetLogAppender(root), "callbacks", callbacks);
    }

    [UnmanagedCallersOnly]
    private static int Logged(nint message)
    {
        _hear(Text(Pointer(message, Offsets.LogPrefix)) + Text(Pointer(message, Offsets.LogText)));
        return 1;
    }
}
