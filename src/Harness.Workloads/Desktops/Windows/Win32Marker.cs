using System.Runtime.InteropServices;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops.Windows;

/// <summary>The marker of <see cref="KeyToFrame"/> on Windows. Its keys are hot keys, so they never reach the workload's windows.</summary>
internal static unsafe partial class Win32Marker
{
    public const ushort FirstKey = 0x85;

    private const uint Paint = 0x0F;
    private const uint HotKey = 0x312;
    private const uint Modifiers = 16;
    private const uint VisiblePopup = 0x90000000;
    private const uint TopmostToolThatTakesNoFocus = 0x08000088;

    private static nint _window;

    /// <summary>The key whose colours the marker has.</summary>
    public static int? Shown
    {
        get
        {
            var surface = Screen.GetDC(_window);
            var colour = GetPixel(surface, 1, 1);
            _ = Screen.ReleaseDC(_window, surface);
            return _window == 0
                ? null
                : Enumerable
                    .Range(0, KeyToFrame.Keys)
                    .Cast<int?>()
                    .FirstOrDefault(key => Swapped(KeyToFrame.Colour(key!.Value, 0)) == colour);
        }
    }

    public static void Show(TimeSpan delay)
    {
        var window = CreateWindowExW(
            TopmostToolThatTakesNoFocus,
            "STATIC",
            "",
            VisiblePopup,
            0,
            0,
            2 * KeyToFrame.Side,
            KeyToFrame.Side,
            0,
            0,
            0,
            0
        );
        // The workload may hold any modifier down when a key comes.
        for (var id = 0; id < KeyToFrame.Keys * Modifiers; id++)
            _ = RegisterHotKey(window, id, id / KeyToFrame.Keys, FirstKey + (id % KeyToFrame.Keys));
        _window = window;

        var message = stackalloc nint[6];
        for (var key = 0; window != 0 && GetMessageW(message, 0, 0, 0) > 0; )
        {
            _ = DispatchMessageW(message);
            if ((uint)message[1] == HotKey)
            {
                Thread.Sleep(delay);
                key = (int)message[2] % KeyToFrame.Keys;
            }
            if ((uint)message[1] is HotKey or Paint)
                Draw(window, key);
        }
    }

    /// <summary>Windows has blue first.</summary>
    private static int Swapped(int colour) => ((colour & 0xFF) << 16) | (colour & 0xFF00) | (colour >> 16);

    private static void Draw(nint window, int key)
    {
        var surface = Screen.GetDC(window);
        for (var square = 0; square < 2; square++)
        {
            var brush = CreateSolidBrush(Swapped(KeyToFrame.Colour(key, square)));
            _ = (
                FillRect(
                    surface,
                    [square * KeyToFrame.Side, 0, (square + 1) * KeyToFrame.Side, KeyToFrame.Side],
                    brush
                ),
                Screen.DeleteObject(brush)
            );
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
