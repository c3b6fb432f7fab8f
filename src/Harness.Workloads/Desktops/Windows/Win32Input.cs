using System.Drawing;
using System.Runtime.InteropServices;
using System.Text;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Desktops.Windows;

internal sealed partial class Win32Input : IInput
{
    private const uint INPUT_MOUSE = 0;
    private const uint INPUT_KEYBOARD = 1;
    private const uint KEYEVENTF_EXTENDEDKEY = 1;
    private const uint KEYEVENTF_KEYUP = 2;
    private const uint KEYEVENTF_UNICODE = 4;
    private const uint MOUSEEVENTF_LEFTDOWN = 0x2;
    private const uint MOUSEEVENTF_LEFTUP = 0x4;
    private const uint MOUSEEVENTF_RIGHTDOWN = 0x8;
    private const uint MOUSEEVENTF_RIGHTUP = 0x10;
    private const uint MOUSEEVENTF_WHEEL = 0x800;
    private const int WHEEL_DELTA = 120;
    private const ushort VK_PRIOR = 0x21;
    private const ushort VK_DELETE = 0x2E;
    private const ushort VK_LWIN = 0x5B;
    private const uint MAPVK_VK_TO_VSC = 0;

    public Point Pointer
    {
        get
        {
            // A POINT has x in its low half, and y in its high half.
            var isRead = GetCursorPos(out var packed) != 0;
            return isRead ? new Point((int)packed, (int)(packed >> 32)) : Point.Empty;
        }
    }

    /// <summary>Windows puts clicks and keys into one queue, so they keep their order.</summary>
    public bool IsClickPending => false;

    /// <summary>Windows lets the process that gave the last input choose the window in front.</summary>
    public static void ClaimLastInput() => Send([Mouse(flags: 0)]);

    public static void Press(ushort[] codes)
    {
        var down = codes.Select(code => Key(code, flags: 0));
        var up = Enumerable.Reverse(codes).Select(code => Key(code, KEYEVENTF_KEYUP));
        Send([.. down, .. up]);
    }

    public bool Type(Rune character, nint window)
    {
        if (User32.GetForegroundWindow() != window)
            return false;

        // A character beyond U+FFFF is sent as its two UTF-16 units.
        var units = character.ToString();
        Send([.. units.SelectMany(unit => new[] { Unicode(unit, flags: 0), Unicode(unit, KEYEVENTF_KEYUP) })]);
        return true;
    }

    public bool Press(IReadOnlyList<string> chord, nint window)
    {
        if (User32.GetForegroundWindow() != window)
            return false;

        Press([.. chord.Select(Keyboard.WindowsCode)]);
        return true;
    }

    public void MoveTo(Point point)
    {
        var isMoved = SetCursorPos(point.X, point.Y) != 0;
        if (!isMoved)
            throw Refused();
    }

    public void Click(PointerButton button, int times)
    {
        Event[] click = [Down(button), Up(button)];
        Send([.. Enumerable.Repeat(click, times).SelectMany(events => events)]);
    }

    public void ButtonDown(PointerButton button) => Send([Down(button)]);

    public void ButtonUp(PointerButton button) => Send([Up(button)]);

    public void TurnWheel(bool down) =>
        Send([Mouse(MOUSEEVENTF_WHEEL) with { MouseData = down ? -WHEEL_DELTA : WHEEL_DELTA }]);

    private static Event Down(PointerButton button) =>
        Mouse(button == PointerButton.Left ? MOUSEEVENTF_LEFTDOWN : MOUSEEVENTF_RIGHTDOWN);

    private static Event Up(PointerButton button) =>
        Mouse(button == PointerButton.Left ? MOUSEEVENTF_LEFTUP : MOUSEEVENTF_RIGHTUP);

    private static Event Mouse(uint flags) => new() { Kind = INPUT_MOUSE, MouseFlags = flags };

    private static Event Unicode(char unit, uint flags) =>
        new()
        {
            Kind = INPUT_KEYBOARD,
            Scan = unit,
            KeyFlags = KEYEVENTF_UNICODE | flags,
        };

    private static Event Key(ushort code, uint flags)
    {
        // Without that flag, the cursor keys are those of the number pad.
        var isExtended = code is (>= VK_PRIOR and <= VK_DELETE) or VK_LWIN;
        return new Event
        {
            Kind = INPUT_KEYBOARD,
            Code = code,
            Scan = (ushort)MapVirtualKeyW(code, MAPVK_VK_TO_VSC),
            KeyFlags = isExtended ? flags | KEYEVENTF_EXTENDEDKEY : flags,
        };
    }

    private static void Send(Event[] events)
    {
        var sent = SendInput(events.Length, events, Marshal.SizeOf<Event>());
        if (sent != events.Length)
            throw Refused();
    }

    private static InvalidOperationException Refused() =>
        new("Windows refused the input, as it does in a session that is locked, disconnected or minimised");

    [LibraryImport("user32")]
    private static partial int SendInput(int count, [In] Event[] events, int size);

    [LibraryImport("user32")]
    private static partial uint MapVirtualKeyW(uint code, uint kind);

    [LibraryImport("user32")]
    private static partial int SetCursorPos(int x, int y);

    [LibraryImport("user32")]
    private static partial int GetCursorPos(out long point);

    /// <summary>Windows' INPUT, with the fields of its keyboard and mouse forms that are used.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 40)]
    private struct Event
    {
        [FieldOffset(0)]
        public uint Kind;

        [FieldOffset(8)]
        public ushort Code;

        [FieldOffset(10)]
        public ushort Scan;

        [FieldOffset(12)]
        public uint KeyFlags;

        [FieldOffset(16)]
        public int MouseData;

        [FieldOffset(20)]
        public uint MouseFlags;
    }
}
