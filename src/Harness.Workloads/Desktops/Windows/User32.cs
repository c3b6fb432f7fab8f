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
    private const uint SMTO_NORMAL = 0;
    private const int LongestText = 1 << 16;
    private const int LongestName = 512;
    private const uint TextLimitMs = 1000;
    private const uint ResponseLimitMs = 250;

    /// <summary>The visible windows on this session's desktop; with a parent, all of its visible descendants.</summary>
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

    /// <summary>Windows does not ask the window for it, so one that hangs has a title too.</summary>
    public static string Title(nint window) => Read((buffer, length) => GetWindowTextW(window, buffer, length));

    public static string ClassOf(nint window) => Read((buffer, length) => GetClassNameW(window, buffer, length));

    public static string MenuText(nint menu, int position) =>
        Read((buffer, length) => GetMenuStringW(menu, position, buffer, length, MF_BYPOSITION));

    /// <summary>
    /// A control's text, which only the control itself can tell. Empty when it does not answer in time.
    /// </summary>
    public static string Contents(nint control)
    {
        int Fill(nint buffer, int length)
        {
            var sent = SendMessageTimeoutW(
                control,
                WM_GETTEXT,
                length,
                buffer,
                SMTO_NORMAL,
                TextLimitMs,
                out var copied
            );
            return sent == 0 ? 0 : (int)copied;
        }

        return Read(Fill, LongestText);
    }

    public static bool Responds(nint window) =>
        SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_NORMAL, ResponseLimitMs, out _) != 0;

    public static int ProcessOf(nint window) => GetWindowThreadProcessId(window, out var process) == 0 ? 0 : process;

    /// <summary>The window's client area, in pixels of the screen.</summary>
    public static Rectangle Bounds(nint window)
    {
        // Both calls leave these as they are when the window has gone.
        var client = default(RECT);
        var corner = default(POINT);
        GetClientRect(window, &client);
        ClientToScreen(window, &corner);
        return new Rectangle(corner.X, corner.Y, client.Right, client.Bottom);
    }

    /// <summary>A minimised window has a size too.</summary>
    public static bool HasSize(nint window)
    {
        var frame = default(RECT);
        GetWindowRect(window, &frame);
        return frame.Right > frame.Left && frame.Bottom > frame.Top;
    }

    /// <summary>
    /// The name of the desktop that takes the input.
    /// It is empty for the logon screen or a lock screen, since users may not open that desktop.
    /// </summary>
    public static string InputDesktop()
    {
        const uint DESKTOP_READOBJECTS = 1;
        const int UOI_NAME = 2;
        var desktop = OpenInputDesktop(flags: 0, inherit: 0, DESKTOP_READOBJECTS);
        if (desktop == 0)
            return "";

        // The last character stays zero, so the name always has an end.
        var name = stackalloc char[LongestName + 1];
        GetUserObjectInformationW(desktop, UOI_NAME, name, LongestName * sizeof(char), needed: 0);
        CloseDesktop(desktop);
        return new string(name);
    }

    public static nint TopLevelWindowAt(Point point)
    {
        const uint GA_ROOT = 2;
        var window = WindowFromPoint(new POINT { X = point.X, Y = point.Y });
        return GetAncestor(window, GA_ROOT);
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
    public static partial void PostMessageW(nint window, uint message, nint wParam, nint lParam);

    [LibraryImport("user32")]
    public static partial nint GetForegroundWindow();

    [LibraryImport("user32")]
    public static partial void SetForegroundWindow(nint window);

    [LibraryImport("user32")]
    public static partial void SetProcessDPIAware();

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

    private static string Read(Func<nint, int, int> fill, int length = LongestName)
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
    private static partial void GetClientRect(nint window, RECT* sides);

    [LibraryImport("user32")]
    private static partial void GetWindowRect(nint window, RECT* sides);

    [LibraryImport("user32")]
    private static partial void ClientToScreen(nint window, POINT* point);

    [LibraryImport("user32")]
    private static partial nint WindowFromPoint(POINT point);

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
        nint wParam,
        nint lParam,
        uint flags,
        uint ms,
        out nint result
    );

    [StructLayout(LayoutKind.Sequential)]
    private struct RECT
    {
        public int Left;
        public int Top;
        public int Right;
        public int Bottom;
    }

    [StructLayout(LayoutKind.Sequential)]
    private struct POINT
    {
        public int X;
        public int Y;
    }
}
