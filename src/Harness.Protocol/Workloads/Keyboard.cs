namespace Harness.Protocol.Workloads;

/// <summary>The names of keys, and their Windows codes.</summary>
public static class Keyboard
{
    public const string Names =
        "letters, digits, f1 to f12, ctrl, shift, alt, enter, esc, tab, space, backspace, delete, insert, home, end, pageup, pagedown, left, up, right and down";

    /// <returns>For each chord the keys that go down together; null when a name is none.</returns>
    public static List<ushort[]>? Parse(string keys) =>
        keys.ToLowerInvariant()
            .Split(' ', StringSplitOptions.RemoveEmptyEntries)
            .Select(chord => Array.ConvertAll(chord.Split('+'), Code))
            .ToList()
            is [_, ..] chords
        && !chords.Exists(chord => chord.Contains((ushort)0))
            ? chords
            : null;

    private static ushort Code(string name) =>
        (ushort)(
            name switch
            {
                [var only] when char.IsAsciiLetterOrDigit(only) => char.ToUpperInvariant(only),
                ['f', .. var digits] when int.TryParse(digits, out var number) && number is >= 1 and <= 12 => 0x6F
                    + number,
                "backspace" => 0x08,
                "tab" => 0x09,
                "enter" => 0x0D,
                "shift" => 0x10,
                "ctrl" => 0x11,
                "alt" => 0x12,
                "esc" => 0x1B,
                "insert" => 0x2D,
                "delete" => 0x2E,
                _ => Array.IndexOf(["space", "pageup", "pagedown", "end", "home", "left", "up", "right", "down"], name)
                    is >= 0
                        and var place
                    ? 0x20 + place
                    : 0,
            }
        );
}
