namespace Harness.Protocol.Workloads;

/// <summary>The names of keys, which are the same on every system, and their Windows codes.</summary>
public static class Keyboard
{
    public const string Names =
        "letters, digits, f1 to f12, ctrl, shift, alt, win, enter, esc, tab, space, backspace, delete, "
        + "insert, home, end, pageup, pagedown, left, up, right and down";

    public const string WindowsKey = "win";

    private const ushort VK_F1 = 0x70;

    private static readonly Dictionary<string, ushort> NamedCodes = new()
    {
        ["backspace"] = 0x08,
        ["tab"] = 0x09,
        ["enter"] = 0x0D,
        ["shift"] = 0x10,
        ["ctrl"] = 0x11,
        ["alt"] = 0x12,
        ["esc"] = 0x1B,
        ["space"] = 0x20,
        ["pageup"] = 0x21,
        ["pagedown"] = 0x22,
        ["end"] = 0x23,
        ["home"] = 0x24,
        ["left"] = 0x25,
        ["up"] = 0x26,
        ["right"] = 0x27,
        ["down"] = 0x28,
        ["insert"] = 0x2D,
        ["delete"] = 0x2E,
        [WindowsKey] = 0x5B,
    };

    /// <summary>The keys other than letters, digits and function keys.</summary>
    public static IReadOnlyCollection<string> NamedKeys => NamedCodes.Keys;

    /// <returns>For each chord, the names of the keys that go down together. The names are not checked.</returns>
    public static List<string[]> Chords(string keys) =>
        [
            .. keys.ToLowerInvariant()
                .Split(' ', StringSplitOptions.RemoveEmptyEntries)
                .Select(chord => chord.Split('+')),
        ];

    /// <returns>
    /// For each chord, the Windows codes of its keys; null when there is no key, or a name is not a key's.
    /// </returns>
    public static List<ushort[]>? Parse(string keys)
    {
        var chords = Chords(keys).ConvertAll(chord => Array.ConvertAll(chord, WindowsCode));
        var areAllKnown = chords.TrueForAll(chord => !chord.Contains((ushort)0));
        return chords.Count > 0 && areAllKnown ? chords : null;
    }

    /// <returns>1 for f1, and so on; null for any other key.</returns>
    public static int? FunctionKey(string name) =>
        name is ['f', .. var digits] && int.TryParse(digits, out var number) && number is >= 1 and <= 12
            ? number
            : null;

    /// <returns>0 when the name is not a key's.</returns>
    public static ushort WindowsCode(string name)
    {
        if (name is [var only] && char.IsAsciiLetterOrDigit(only))
            return char.ToUpperInvariant(only);
        if (FunctionKey(name) is { } number)
            return (ushort)(VK_F1 + number - 1);
        return NamedCodes.GetValueOrDefault(name);
    }
}
