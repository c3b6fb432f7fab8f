using System.Runtime.InteropServices;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops.Windows;

/// <summary>
/// The marker of <see cref="KeyToFrame"/> on Windows.
/// Its keys are hot keys, so they never reach the workload's windows.
/// </summary>
internal static unsafe partial class Win32Marker
{
    /// <summary>VK_F22. The other keys follow it.</summary>
    public const ushort FirstKey = 0x85;

    private const uint WM_PAINT = 0x0F;
    private const uint WM_HOTKEY = 0x312;
    private const uint WS_POPUP = 0x80000000;
    private const uint WS_VISIBLE = 0x10000000;
    private const uint WS_EX_TOPMOST = 0x8;
    private const uint WS_EX_TOOLWINDOW = 0x80;
    private const uint WS_EX_NOACTIVATE = 0x08000000;

    /// <summary>Each of Alt, Ctrl, Shift and the Windows key is up or down.</summary>
    private const int ModifierCombinations = 16;

    // MSG, in words of the size of a pointer.
    private const int MessageWords = 6;
    private const int KindWord = 1;
    private const int WParamWord = 2;

    private static nint _window;

    /// <summary>The key whose colours the marker has.</summary>
    public static int? Shown
    {
        get
        {
            var surface = Screen.GetDC(_window);
            var colour = GetPixel(surface, 1, 1);
            _ = Screen.ReleaseDC(_window, surface);
            if (_window == 0)
                return null;

            for (var key = 0; key < KeyToFrame.Keys; key++)
            {
                if (ToColorRef(KeyToFrame.Colour(key, 0)) == colour)
                    return key;
            }

            return null;
        }
    }

    public static void Show(TimeSpan delay)
    {
        var window = CreateWindowExW(
            WS_EX_TOPMOST | WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE,
            "STATIC",
            title: "",
            WS_POPUP | WS_VISIBLE,
            x: 0,
            y: 0,
            width: 2 * KeyToFrame.Side,
            height: KeyToFrame.Side,
            parent: 0,
            menu: 0,
            module: 0,
            data: 0
        );
        RegisterHotKeys(window);
        _window = window;
        if (window == 0)
            return;

        var key = 0;
        var message = stackalloc nint[MessageWords];
        while (GetMessageW(message, window: 0, first: 0, last: 0) > 0)
        {
            _ = DispatchMessageW(message);
            var kind = (uint)message[KindWord];
            if (kind == WM_HOTKEY)
            {
                Thread.Sleep(delay);
                var hotKeyId = (int)message[WParamWord];
                key = hotKeyId % KeyToFrame.Keys;
            }

            if (kind is WM_HOTKEY or WM_PAINT)
                Draw(window, key);
        }
    }

    /// <summary>The workload may hold any modifier down when a key comes, so each combination is a hot key.</summary>
    private static void RegisterHotKeys(nint window)
    {
        for (var id = 0; id < KeyToFrame.Keys * ModifierCombinations; id++)
        {
            var modifiers = id / KeyToFrame.Keys;
            var key = FirstKey + (id % KeyToFrame.Keys);
            _ = RegisterHotKey(window, id, modifiers, key);
        }
    }

    /// <summary>Turns 0xRRGGBB into a COLORREF, which is 0xBBGGRR.</summary>
    private static int ToColorRef(int colour) => ((colour & 0xFF) << 16) | (colour & 0xFF00) | (colour >> 16);

    private static void Draw(nint window, int key)
    {
        var surface = Screen.GetDC(window);
        for (var square = 0; square < 2; square++)
        {
            var brush = CreateSolidBrush(ToColorRef(KeyToFrame.Colour(key, square)));
            var left = square * KeyToFrame.Side;
            _ = FillRect(surface, [left, 0, left + KeyToFrame.Side, KeyToFrame.Side], brush);
            _ = Screen.DeleteObject(brush);
        }

        _ = Screen.ReleaseDC(window, surface);
    }

    [LibraryImport("user32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial nint CreateWindowExW(
        uint extendedStyle,
        string kind,
        string title,
        uint style,
        int x,
        int y,
        int width,
        int height,
        nint parent,
        nint menu,
        nint module,
        nint data
    );

    [LibraryImport("user32")]
    private static partial int RegisterHotKey(nint window, int id, int modifiers, int key);

    [LibraryImport("user32")]
    private static partial int GetMessageW(nint* message, nint window, uint first, uint last);

    [LibraryImport("user32")]
    private static partial nint DispatchMessageW(nint* message);

    [LibraryImport("user32")]
    private static partial int FillRect(nint surface, [In] int[] sides, nint brush);

    [LibraryImport("gdi32")]
    private static partial nint CreateSolidBrush(int colour);

    [LibraryImport("gdi32")]
    private static partial int GetPixel(nint surface, int x, int y);
}
