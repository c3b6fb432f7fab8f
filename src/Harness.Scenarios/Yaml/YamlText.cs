namespace Harness.Control.Yaml;

/// <summary>Writes steps as the manual does, each on one line.</summary>
internal static class YamlText
{
    /// <summary>A mapping such as <c>{ a: 1, b: 'two words' }</c>, without the keys that have no value.</summary>
    public static string Mapping(params (string Key, string? Text)[] entries)
    {
        var given = entries.Where(entry => entry.Text is not null);
        var pairs = given.Select(entry => $"{entry.Key}: {Quote(entry.Text!)}");
        return $"{{ {string.Join(", ", pairs)} }}";
    }

    public static string Quote(string text)
    {
        if (text.Any(NeedsEscape))
            return $"\"{string.Concat(text.Select(InDoubleQuotes))}\"";
        var isWord =
            text is [var first, ..]
            && char.IsLetter(first)
            && text.All(letter => char.IsLetterOrDigit(letter) || letter is '-' or '_');
        return isWord && text != "null" ? text : $"'{text.Replace("'", "''")}'";
    }

    /// <summary>For text after a #.</summary>
    public static string OneLine(string text) =>
        string.Concat(text.Select(letter => NeedsEscape(letter) ? ' ' : letter));

    private static bool NeedsEscape(char letter) => char.IsControl(letter) || letter is '\u2028' or '\u2029';

    private static string InDoubleQuotes(char letter) =>
        letter switch
        {
            '\n' => @"\n",
            '"' or '\\' => $@"\{letter}",
            _ => NeedsEscape(letter) ? $@"\u{(int)letter:x4}" : $"{letter}",
        };
}
