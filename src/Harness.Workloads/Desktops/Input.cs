using System.Runtime.InteropServices;

namespace Harness.Workloads.Desktops;

/// <summary>Real key presses, which go to whichever window is in front.</summary>
internal static partial class Input
{
    private const uint Extended = 1,
        Up = 2,
        Unicode = 4,
        FromMouse = 0,
        FromKeyboard = 1;

    public static void Type(char letter)
    {
        if (letter is '\n' or '\t')
            Press([letter == '\n' ? (ushort)'\r' : letter]);
        else
            Send([new(FromKeyboard, 0, letter, Unicode), new(FromKeyboard, 0, letter, Unicode | Up)]);
    }

    public static void Press(ushort[] chord)
    {
        // Without that flag, the cursor keys are those of the number pad.
        static Event Key(ushort key, uint flags) =>
            new(FromKeyboard, key, (ushort)MapVirtualKeyW(key, 0), flags | (key is > 0x20 and < 0x2F ? Extended : 0));
        Send([.. chord.Select(key => Key(key, 0)), .. Enumerable.Reverse(chord).Select(key => Key(key, Up))]);
    }

    /// <summary>Windows lets the process that gave the last input choose the window in front.</summary>
    public static void BringForward(nint window)
    {
        Send([new(FromMouse, 0, 0, 0)]);
        _ = User32.SetForegroundWindow(window);
    }

    private static void Send(Event[] events)
    {
        if (SendInput(events.Length, events, Marshal.SizeOf<Event>()) != events.Length)
        {
            throw new InvalidOperationException(
                "Windows refused the input, as it does in a session that is locked, disconnected or minimised"
            );
        }
    }

    [LibraryImport("user32")]
    private static partial int SendInput(int count, [In] Event[] events, int size);

    [LibraryImport("user32")]
    private static partial uint MapVirtualKeyW(uint code, uint kind);

    [StructLayout(LayoutKind.Explicit, Size = 40)]
    private readonly record struct Event(
        [field: FieldOffset(0)] uint Kind,
        [field: FieldOffset(8)] ushort Key,
        [field: FieldOffset(10)] ushort Scan,
        [field: FieldOffset(12)] uint Flags
    );
}
