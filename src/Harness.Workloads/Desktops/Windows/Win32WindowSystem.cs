using System.Diagnostics;
using System.Drawing;
using System.Runtime.Versioning;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops.Windows;

[SupportedOSPlatform("windows")]
internal sealed class Win32WindowSystem : IWindowSystem
{
    private const int GWL_STYLE = -16;
    private const int GWL_EXSTYLE = -20;
    private const int WS_THICKFRAME = 0x40000;
    private const int WS_SYSMENU = 0x80000;
    private const int WS_CAPTION = 0xC00000;
    private const int WS_EX_TOOLWINDOW = 0x80;
    private const uint GW_OWNER = 4;
    private const int SW_RESTORE = 9;
    private const string StartMenuClass = "Windows.UI.Core.CoreWindow";

    /// <summary>How the classes of Windows' and Office's dialogs begin.</summary>
    private static readonly string[] DialogClasses = [Window.DialogClass, "NUIDialog", "bosa_sdm_"];

    private readonly HighResolutionTimer _timer = new();

    public IInput Input { get; } = new Win32Input();

    public IProgramControl Programs { get; } = new Win32Programs();

    public nint Front => BehindGhost(User32.GetForegroundWindow());

    public IReadOnlyList<Window> Windows() =>
        [.. User32.VisibleWindows().Select(BehindGhost).Distinct().Select(Describe)];

    public bool Responds(nint window) => User32.Responds(window);

    public void BringForward(nint window)
    {
        // An open Start menu keeps every other window from coming to the front.
        var front = Front;
        if (User32.ClassOf(front) == StartMenuClass)
            Input.Press(["esc"], front);
        if (User32.IsIconic(window))
            User32.ShowWindowAsync(window, SW_RESTORE);

        Win32Input.ClaimLastInput();

        // A window that is disabled has a modal dialog, which is to get the input.
        var target = User32.IsWindowEnabled(window) ? window : User32.GetLastActivePopup(window);
        User32.SetForegroundWindow(target);
    }

    public void AskToClose(nint window) => User32.PostMessageW(window, User32.WM_CLOSE, 0, 0);

    public Rectangle Bounds(nint window) => User32.Bounds(window);

    public int ProcessAt(Point point) => User32.ProcessOf(User32.TopLevelWindowAt(point));

    public string? WhyShellIsNotReady()
    {
        var desktop = User32.InputDesktop();
        if (desktop.Length == 0 || desktop.Equals("Winlogon", StringComparison.OrdinalIgnoreCase))
            return "the logon screen was still showing";

        var shell = User32.GetShellWindow();
        if (shell != 0)
            return User32.Responds(shell) ? null : "the shell did not respond";

        // A published application has neither of these, and no shell to wait for.
        var isShellComing = RunsInThisSession("userinit") || RunsInThisSession("explorer");
        return isShellComing ? "Explorer had not shown the desktop" : null;
    }

    public void SaveScreen(string png) => Screen.Save(png);

    public IDesktopDriver CreateDriver(DesktopDriver? wanted)
    {
        if (wanted != DesktopDriver.Flaui)
            return new Win32Driver();

        return OptionalLibrary.Create<IDesktopDriver>(
            Workload.FlauiLibrary,
            "UiaDriver",
            ifAbsent: Workload.WithoutFlaui
        );
    }

    public void Pause(double ms, CancellationToken cancel) => _timer.Sleep(ms, cancel);

    public void Dispose() => _timer.Dispose();

    /// <summary>
    /// After five seconds without an answer, Windows shows a "Not Responding" copy in a window's place.
    /// </summary>
    private static nint BehindGhost(nint handle)
    {
        var hung = User32.ClassOf(handle) == "Ghost" ? User32.HungWindowFromGhostWindow(handle) : 0;
        return hung == 0 ? handle : hung;
    }

    /// <summary>Delphi and Visual Basic give their forms an owner that counts as visible, and has no size.</summary>
    private static bool IsOnScreen(nint handle) => User32.IsWindowVisible(handle) && User32.HasSize(handle);

    private static Window Describe(nint handle)
    {
        var windowClass = User32.ClassOf(handle);
        var title = User32.Title(handle);
        var owner = User32.GetWindow(handle, GW_OWNER);
        var isModal = owner != 0 && !User32.IsWindowEnabled(owner);
        var kind = KindOf(
            handle,
            windowClass,
            hasOwner: owner != 0 && IsOnScreen(owner),
            blocksOwner: isModal && title.Length > 0
        );
        return new Window(handle, User32.ProcessOf(handle), title, windowClass, kind, owner, isModal);
    }

    private static WindowKind KindOf(nint handle, string windowClass, bool hasOwner, bool blocksOwner)
    {
        if (!User32.HasSize(handle))
            return WindowKind.Other;

        var style = User32.GetWindowLongW(handle, GWL_STYLE);
        var isTool = (User32.GetWindowLongW(handle, GWL_EXSTYLE) & WS_EX_TOOLWINDOW) != 0;
        var hasCaption = (style & WS_CAPTION) == WS_CAPTION;

        // A splash screen has neither a system menu nor a frame to size it by, even when it is made as a dialog.
        var isFramed = (style & (WS_SYSMENU | WS_THICKFRAME)) != 0;
        var hasDialogClass = DialogClasses.Any(start => windowClass.StartsWith(start, StringComparison.Ordinal));
        if (hasDialogClass && (hasOwner || hasCaption || isFramed))
            return WindowKind.Dialog;
        if (isTool)
            return WindowKind.Other;
        if (hasOwner && (hasCaption || blocksOwner))
            return WindowKind.Dialog;

        return isFramed ? WindowKind.Framed : WindowKind.Other;
    }

    private static bool RunsInThisSession(string program)
    {
        using var self = Process.GetCurrentProcess();
        var found = Process.GetProcessesByName(program);

        // Under Wine an Explorer owns the desktop itself, as csrss does on Windows, and need never become a shell.
        var desktopOwner = User32.ProcessOf(User32.GetDesktopWindow());
        var runs = found.Any(process => process.SessionId == self.SessionId && process.Id != desktopOwner);
        Array.ForEach(found, process => process.Dispose());
        return runs;
    }
}
