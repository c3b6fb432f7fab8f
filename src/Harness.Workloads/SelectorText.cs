using Harness.Protocol.Workloads;

namespace Harness.Workloads;

/// <summary>Fills values into a Playwright selector so that they stay text, whatever signs they hold.</summary>
internal static class SelectorText
{
    private const string Chain = ">>";
    private const string TextEngine = "text=";

    /// <param name="placeOf">Gives what is filled in as it is.</param>
    /// <param name="valueOf">Gives what has to be escaped.</param>
    public static string Fill(string selector, Func<string, string?> placeOf, Func<string, string?> valueOf) =>
        string.Join(Chain, selector.Split(Chain).Select(part => FillPart(part, placeOf, valueOf)));

    private static string FillPart(string part, Func<string, string?> placeOf, Func<string, string?> valueOf)
    {
        var hasValue = false;
        var plain = Placeholders.Fill(part, (name, _) =>
        {
            hasValue |= valueOf(name) is not null;
            return placeOf(name) ?? valueOf(name);
        });
        if (!hasValue)
            return plain;

        // Unquoted text has no escapes. This pattern matches the same: a part of the text, in any letter case.
        var isUnquotedText = TextAfterEngine(part) is not (null or ['"' or '\'' or '/', ..]);
        if (isUnquotedText)
        {
            var pattern = EscapeForPattern(TextAfterEngine(plain)!);
            return $"{TextEngine}/{pattern}/i";
        }

        string? Escaped(string name, int at) =>
            valueOf(name) is { } value ? Escape(value, part[..at].TrimStart()) : null;
        return Placeholders.Fill(part, (name, at) => placeOf(name) ?? Escaped(name, at));
    }

    private static string? TextAfterEngine(string part) =>
        part.TrimStart().StartsWith(TextEngine, StringComparison.Ordinal) ? part.Trim()[TextEngine.Length..] : null;

    /// <param name="before">The selector up to the value.</param>
    private static string Escape(string value, string before)
    {
        if (TextAfterEngine(before) is ['/', ..])
            return EscapeForPattern(value);

        var quote = OpenQuote(before);
        if (IsXPath(before))
            return CheckForXPath(value, quote);

        return quote is null ? EscapeForName(value) : EscapeForQuotes(value);
    }

    private static bool IsXPath(string selector)
    {
        var start = selector.TrimStart('(');
        return start.StartsWith("//", StringComparison.Ordinal)
            || start.StartsWith("..", StringComparison.Ordinal)
            || start.StartsWith("xpath=", StringComparison.Ordinal);
    }

    /// <returns>The quotation mark that is still open at the end of the text; null when none is.</returns>
    private static char? OpenQuote(string text)
    {
        char? open = null;
        for (var i = 0; i < text.Length; i++)
        {
            if (text[i] == '\\')
                i++;
            else if (text[i] == open)
                open = null;
            else if (text[i] is '"' or '\'')
                open ??= text[i];
        }

        return open;
    }

    private static bool IsPartOfName(char letter) => char.IsLetterOrDigit(letter) || letter is '-' or '_' or > '\x7f';

    private static string EscapeForName(string value) =>
        string.Concat(value.Select(letter => IsPartOfName(letter) ? $"{letter}" : $@"\{(int)letter:x6} "));

    private static string EscapeForQuotes(string value) =>
        value.ReplaceLineEndings(" ").Replace(@"\", @"\\").Replace("\"", "\\\"").Replace("'", @"\'");

    private static string EscapeForPattern(string text)
    {
        static string Spell(char letter) => char.IsAsciiLetterOrDigit(letter) ? $"{letter}" : $@"\u{(int)letter:x4}";

        var words = text.Split(default(char[]), StringSplitOptions.RemoveEmptyEntries);

        // An empty pattern would match every element.
        if (words.Length == 0)
            return "(?!)";

        return string.Join(@"\s+", words.Select(word => string.Concat(word.Select(Spell))));
    }

    private static string CheckForXPath(string value, char? quote)
    {
        var staysText = quote is { } sign ? !value.Contains(sign) && !value.Contains('\\') : value.All(IsPartOfName);
        if (staysText)
            return value;

        throw new InvalidOperationException(
            $"XPath cannot hold the value '{value}' as text. Use a selector such as text=... or [name=\"...\"]"
        );
    }
}
