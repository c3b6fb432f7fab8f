using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Harness.BadApp;

internal sealed unsafe partial class Win32Toolkit : IToolkit
{
    private const uint WS_POPUP = 0x80000000;
    private const uint WS_VISIBLE = 0x10000000;
    private const uint PM_REMOVE = 1;

    private static Action? _tick;

    /// <summary>Its window responds only if this thread goes on to handle messages.</summary>
    public static void BecomeShell() =>
        SetShellWindow(CreateWindowExW(0, "STATIC", "Shell", WS_POPUP | WS_VISIBLE, 0, 0, 300, 200, 0, 0, 0, 0));

    public void Repeat(Action tick)
    {
        _tick += tick;
        SetTimer(0, 0, 20, &Tick);
    }

    public void ShowSplash(TimeSpan length)
    {
        var splash = CreateWindowExW(0, "STATIC", "Loading", WS_POPUP | WS_VISIBLE, 100, 100, 300, 200, 0, 0, 0, 0);
        var message = stackalloc nint[6];
        for (var shown = Stopwatch.StartNew(); shown.Elapsed < length; Thread.Sleep(5))
            PeekMessageW(message, 0, 0, 0, PM_REMOVE);
        DestroyWindow(splash);
    }

    public void ShowModalDialog(nint owner, string title, Action shown)
    {
        void ConfirmOnceShown()
        {
            if (IsWindowVisible(FindWindowW(null, title)) == 0)
                return;
            _tick -= ConfirmOnceShown;
            shown();
        }

        _tick += ConfirmOnceShown;
        MessageBoxW(owner, "Would you like a tour?", title, 0);
    }

    public bool TryTakeFocus(nint window)
    {
        SetForegroundWindow(window);
        return GetForegroundWindow() == window;
    }

    public void Crash() => RaiseFailFastException(0, 0, 0);

    [UnmanagedCallersOnly]
    private static void Tick(nint window, uint message, nint timer, uint time) => _tick?.Invoke();

    [LibraryImport("kernel32")]
    private static partial void RaiseFailFastException(nint record, nint context, uint flags);

    [LibraryImport("user32")]
    private static partial void SetTimer(
        nint window,
        nint timer,
        uint ms,
        delegate* unmanaged<nint, uint, nint, uint, void> tick
    );

    [LibraryImport("user32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial nint CreateWindowExW(
        uint extendedStyle,
        string windowClass,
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
    private static partial void PeekMessageW(nint* message, nint window, uint first, uint last, uint flags);

    [LibraryImport("user32")]
    private static partial void DestroyWindow(nint window);

    [LibraryImport("user32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial nint FindWindowW(string? windowClass, string title);

    [LibraryImport("user32")]
    private static partial int IsWindowVisible(nint window);

    [LibraryImport("user32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial void MessageBoxW(nint owner, string text, string title, uint type);

    [LibraryImport("user32")]
    private static partial void SetForegroundWindow(nint window);

    [LibraryImport("user32")]
    private static partial nint GetForegroundWindow();

    [LibraryImport("user32")]
    private static partial void SetShellWindow(nint window);
}
