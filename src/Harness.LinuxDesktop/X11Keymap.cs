using System.Text;
using Harness.Protocol.Workloads;
using Harness.Workloads.Desktops;
using static Harness.LinuxDesktop.Xlib;

namespace Harness.LinuxDesktop;

/// <summary>Finds the key that gives a symbol in the session's keyboard layout, whichever that is.</summary>
internal sealed unsafe class X11Keymap(XConnection x)
{
    /// <summary>The symbol of a Latin-1 character is its code. That of any other is its code plus this.</summary>
    private const int UnicodeSymbols = 0x01000000;
    private const int LastLatin1 = 0xFF;

    /// <summary>X itself keeps this key code empty.</summary>
    private const int ReservedCode = 8;

    /// <summary>
    /// The keys that were given a symbol.
    /// They are used in turn, so that a busy application still finds an earlier symbol.
    /// </summary>
    private readonly Queue<int> _borrowedCodes = [];

    public static nint SymbolOf(Rune character) =>
        character.Value <= LastLatin1 ? character.Value : UnicodeSymbols + character.Value;

    public static nint SymbolOf(string key) => XStringToKeysym(SymbolNameOf(key));

    /// <summary>
    /// The keys to hold down for these symbols, Shift included.
    /// The layout is read each time, since a client may change it.
    /// </summary>
    public List<int> CodesFor(IEnumerable<nint> symbols)
    {
        var layout = ReadLayout();
        var codes = new List<int>();
        foreach (var symbol in symbols)
        {
            if (layout.Find(key => key.Plain == symbol) is { } plain)
                codes.Add(plain.Code);
            else if (layout.Find(key => key.Shifted == symbol) is { } shifted)
                codes.AddRange([.. CodesFor([SymbolOf("shift")]), shifted.Code]);
            else
                codes.Add(Borrow(symbol, layout));
        }

        return [.. codes.Distinct()];
    }

    /// <summary>
    /// What X calls a key of a workload. Most only begin with a capital there, such as "Home" and "F5".
    /// </summary>
    private static string SymbolNameOf(string key) =>
        key switch
        {
            "ctrl" => "Control_L",
            "shift" => "Shift_L",
            "alt" => "Alt_L",
            Keyboard.WindowsKey => "Super_L",
            "enter" => "Return",
            "esc" => "Escape",
            "backspace" => "BackSpace",
            "pageup" => "Prior",
            "pagedown" => "Next",
            "space" or { Length: 1 } => key,
            _ => char.ToUpperInvariant(key[0]) + key[1..],
        };

    private List<Key> ReadLayout()
    {
        XDisplayKeycodes(x.Display, out var first, out var last);
        var count = last - first + 1;
        var symbols = XGetKeyboardMapping(x.Display, (byte)first, count, out var perCode);
        var layout = new List<Key>(count);
        for (var i = 0; i < count; i++)
        {
            var own = new ReadOnlySpan<nint>(symbols + (i * perCode), perCode);
            layout.Add(new Key(first + i, own[0], own[1], IsFree: !own.ContainsAnyExcept(0)));
        }

        XFree(symbols);
        return layout;
    }

    /// <summary>Puts a symbol that the layout lacks, such as é on a US keyboard, on a key that has none.</summary>
    private int Borrow(nint symbol, List<Key> layout)
    {
        var free = layout.FindLast(key =>
            key.IsFree && key.Code > ReservedCode && !X11Marker.KeyCodes.Contains(key.Code)
        );
        if (free is null && _borrowedCodes.Count == 0)
            throw new InvalidOperationException(
                "the keyboard layout lacks a character of this text, and has no free key for it"
            );
        var code = free?.Code ?? _borrowedCodes.Dequeue();
        _borrowedCodes.Enqueue(code);
        XChangeKeyboardMapping(x.Display, code, symbolsPerCode: 2, [symbol, symbol], count: 1);
        return code;
    }

    private sealed record Key(int Code, nint Plain, nint Shifted, bool IsFree);
}
