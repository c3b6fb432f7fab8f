using System.Runtime.InteropServices;

namespace Harness.Workloads.Desktops;

internal static unsafe partial class User32
{
    public const uint Nothing = 0,
        GetText = 0x0D,
        Close = 0x10,
        Command = 0x111,
        ButtonDown = 0x201,
        ButtonUp = 0x202;

    private const int LongestText = 1 << 16;

    /// <summary>Those on this session's desktop, or with a parent all of its descendants.</summary>
    public static List<nint> VisibleWindows(nint parent = 0)
    {
        var windows = new List<nint>();
        var handle = GCHandle.Alloc(windows);
        _ =
            parent == 0
                ? EnumWindows(&Collect, GCHandle.ToIntPtr(handle))
                : EnumChildWindows(parent, &Collect, GCHandle.ToIntPtr(handle));
        handle.Free();
        return windows.FindAll(window => IsWindowVisible(window) != 0);
    }

    /// <summary>It is never asked of the window, so one that hangs has a title too.</summary>
    public static string Title(nint window) => Read((buffer, length) => GetWindowTextW(window, (char*)buffer, length));

    public static string ClassOf(nint window) => Read((buffer, length) => GetClassNameW(window, (char*)buffer, length));

    public static string MenuText(nint menu, int position) =>
        Read((buffer, length) => GetMenuStringW(menu, position, (char*)buffer, length, 0x400));

    public static string Contents(nint control) =>
        Read(
            (buffer, length) =>
                SendMessageTimeoutW(control, GetText, length, buffer, 0, 1000, out var copied) == 0 ? 0 : (int)copied,
            LongestText
        );

    public static bool Responds(nint window) => SendMessageTimeoutW(window, Nothing, 0, 0, 0, 250, out _) != 0;

    /// <summary>A splash screen has neither a system menu nor a frame to size it by.</summary>
    public static bool IsFramed(nint window) =>
        (GetWindowLongW(window, -16) & 0xC0000) != 0 && (GetWindowLongW(window, -20) & 0x80) == 0;

    public static int ProcessOf(nint window) => GetWindowThreadProcessId(window, out var process) == 0 ? 0 : process;

    [LibraryImport("user32")]
    public static partial int IsWindowVisible(nint window);

    [LibraryImport("user32")]
    public static partial int IsWindowEnabled(nint window);

    [LibraryImport("user32")]
    public static partial int PostMessageW(nint window, uint message, nint first, nint second);

    [LibraryImport("user32")]
    public static partial nint GetForegroundWindow();

    [LibraryImport("user32")]
    public static partial int SetForegroundWindow(nint window);

    [LibraryImport("user32")]
    public static partial nint GetLastActivePopup(nint window);

    [LibraryImport("user32")]
    public static partial nint GetAncestor(nint window, uint kind);

    [LibraryImport("user32")]
    public static partial int GetDlgCtrlID(nint control);

    [LibraryImport("user32")]
    public static partial int GetClientRect(nint window, int* sides);

    [LibraryImport("user32")]
    public static partial nint GetMenu(nint window);

    [LibraryImport("user32")]
    public static partial nint GetSubMenu(nint menu, int position);

    [LibraryImport("user32")]
    public static partial int GetMenuItemCount(nint menu);

    [LibraryImport("user32")]
    public static partial int GetMenuItemID(nint menu, int position);

    private static string Read(Func<nint, int, int> fill, int length = 512)
    {
        var buffer = stackalloc char[length];
        return new string(buffer, 0, Math.Clamp(fill((nint)buffer, length), 0, length));
    }

    [UnmanagedCallersOnly]
    private static int Collect(nint window, nint list)
    {
        ((List<nint>)GCHandle.FromIntPtr(list).Target!).Add(window);
        return 1;
    }

    [LibraryImport("user32")]
    private static partial int EnumWindows(delegate* unmanaged<nint, nint, int> each, nint state);

    [LibraryImport("user32")]
    private static partial int EnumChildWindows(nint parent, delegate* unmanaged<nint, nint, int> each, nint state);

    [LibraryImport("user32")]
    private static partial int GetWindowTextW(nint window, char* text, int length);

    [LibraryImport("user32")]
    private static partial int GetClassNameW(nint window, char* text, int length);

    [LibraryImport("user32")]
    private static partial int GetMenuStringW(nint menu, int item, char* text, int length, uint flags);

    [LibraryImport("user32")]
    private static partial int GetWindowLongW(nint window, int index);

    [LibraryImport("user32")]
    private static partial int GetWindowThreadProcessId(nint window, out int process);

    [LibraryImport("user32")]
    private static partial nint SendMessageTimeoutW(
        nint window,
        uint message,
        nint first,
        nint second,
        uint flags,
        uint ms,
        out nint result
    );
}
