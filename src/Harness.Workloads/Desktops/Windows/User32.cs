using System.Drawing;
using System.Runtime.InteropServices;

namespace Harness.Workloads.Desktops.Windows;

internal static unsafe partial class User32
{
    public const uint WM_NULL = 0x00;
    public const uint WM_GETTEXT = 0x0D;
    public const uint WM_CLOSE = 0x10;
    public const uint WM_COMMAND = 0x111;
    public const uint WM_LBUTTONDOWN = 0x201;
    public const uint WM_LBUTTONUP = 0x202;

    private const uint MF_BYPOSITION = 0x400;
    private const int LongestText = 1 << 16;

    /// <summary>Those on this session's desktop, or with a parent all of its descendants.</summary>
    public static List<nint> VisibleWindows(nint parent = 0)
    {
        var windows = new List<nint>();
        var handle = GCHandle.Alloc(windows);
        if (parent == 0)
            EnumWindows(&Collect, GCHandle.ToIntPtr(handle));
        else
            EnumChildWindows(parent, &Collect, GCHandle.ToIntPtr(handle));
        handle.Free();
        return windows.FindAll(IsWindowVisible);
    }

    /// <summary>It is never asked of the window, so one that hangs has a title too.</summary>
    public static string Title(nint window) => Read((buffer, length) => GetWindowTextW(window, buffer, length));

    public static string ClassOf(nint window) => Read((buffer, length) => GetClassNameW(window, buffer, length));

    public static string MenuText(nint menu, int position) =>
        Read((buffer, length) => GetMenuStringW(menu, position, buffer, length, MF_BYPOSITION));

    public static string Contents(nint control) =>
        Read(
            (buffer, length) =>
                SendMessageTimeoutW(control, WM_GETTEXT, length, buffer, 0, 1000, out var copied) == 0
                    ? 0
                    : (int)copied,
            LongestText
        );

    public static bool Responds(nint window) => SendMessageTimeoutW(window, WM_NULL, 0, 0, 0, 250, out _) != 0;

    public static int ProcessOf(nint window) => GetWindowThreadProcessId(window, out var process) == 0 ? 0 : process;

    /// <summary>Its inside, in pixels of the screen.</summary>
    public static Rectangle Bounds(nint window)
    {
        var sides = stackalloc int[4];
        var corner = stackalloc int[2];
        GetClientRect(window, sides);
        ClientToScreen(window, corner);
        return new Rectangle(corner[0], corner[1], sides[2], sides[3]);
    }

    /// <summary>A minimised window has one too.</summary>
    public static bool HasSize(nint window)
    {
        var sides = stackalloc int[4];
        GetWindowRect(window, sides);
        return sides[2] > sides[0] && sides[3] > sides[1];
    }

    /// <summary>Empty while the logon screen or a lock screen takes the input, since users may not open that desktop.</summary>
    public static string InputDesktop()
    {
        const uint DESKTOP_READOBJECTS = 1;
        const int UOI_NAME = 2;
        var desktop = OpenInputDesktop(0, 0, DESKTOP_READOBJECTS);
        if (desktop == 0)
            return "";
        var name = stackalloc char[256];
        GetUserObjectInformationW(desktop, UOI_NAME, name, 255 * sizeof(char), 0);
        CloseDesktop(desktop);
        return new string(name);
    }

    public static nint TopLevelWindowAt(Point point)
    {
        const uint GA_ROOT = 2;
        var packed = (uint)point.X | ((long)point.Y << 32);
        return GetAncestor(WindowFromPoint(packed), GA_ROOT);
    }

    [LibraryImport("user32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    public static partial bool IsWindowVisible(nint window);

    [LibraryImport("user32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    public static partial bool IsWindowEnabled(nint window);

    [LibraryImport("user32")]
    [return: MarshalAs(UnmanagedType.Bool)]
    public static partial bool IsIconic(nint window);

    [LibraryImport("user32")]
    public static partial void ShowWindowAsync(nint window, int how);

    [LibraryImport("user32")]
    public static partial void PostMessageW(nint window, uint message, nint first, nint second);

    [LibraryImport("user32")]
    public static partial nint GetForegroundWindow();

    [LibraryImport("user32")]
    public static partial void SetForegroundWindow(nint window);

    [LibraryImport("user32")]
    public static partial nint GetShellWindow();

    [LibraryImport("user32")]
    public static partial nint HungWindowFromGhostWindow(nint ghost);

    [LibraryImport("user32")]
    public static partial nint GetDesktopWindow();

    [LibraryImport("user32")]
    public static partial nint GetLastActivePopup(nint window);

    [LibraryImport("user32")]
    public static partial nint GetWindow(nint window, uint relation);

    [LibraryImport("user32")]
    public static partial int GetWindowLongW(nint window, int index);

    [LibraryImport("user32")]
    public static partial int GetDlgCtrlID(nint control);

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
    private static partial void EnumWindows(delegate* unmanaged<nint, nint, int> each, nint state);

    [LibraryImport("user32")]
    private static partial void EnumChildWindows(nint parent, delegate* unmanaged<nint, nint, int> each, nint state);

    [LibraryImport("user32")]
    private static partial int GetWindowTextW(nint window, nint text, int length);

    [LibraryImport("user32")]
    private static partial int GetClassNameW(nint window, nint text, int length);

    [LibraryImport("user32")]
    private static partial int GetMenuStringW(nint menu, int item, nint text, int length, uint flags);

    [LibraryImport("user32")]
    private static partial int GetWindowThreadProcessId(nint window, out int process);

    [LibraryImport("user32")]
    private static partial void GetClientRect(nint window, int* sides);

    [LibraryImport("user32")]
    private static partial void GetWindowRect(nint window, int* sides);

    [LibraryImport("user32")]
    private static partial void ClientToScreen(nint window, int* point);

    [LibraryImport("user32")]
    private static partial nint WindowFromPoint(long point);

    [LibraryImport("user32")]
    private static partial nint GetAncestor(nint window, uint kind);

    [LibraryImport("user32")]
    private static partial nint OpenInputDesktop(uint flags, int inherit, uint access);

    [LibraryImport("user32")]
    private static partial void GetUserObjectInformationW(nint handle, int index, char* buffer, int bytes, nint needed);

    [LibraryImport("user32")]
    private static partial void CloseDesktop(nint desktop);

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
