using System.Text.RegularExpressions;
using Harness.Analysis.Comparisons;

namespace Harness.Control.Diagnosis;

/// <summary>
/// Takes the names out of free text, such as a log. Nobody can list the names that a client or a hook may print, so it
/// keeps only the program's own words, small numbers, times and error codes.
/// </summary>
internal sealed partial class TextAnonymizer(Anonymity anonymity)
{
    private readonly HashSet<string> _knownWords = KnownWords.Read();
    private readonly Dictionary<string, string> _aliases = new(StringComparer.OrdinalIgnoreCase);

    public string Hide(string text)
    {
        var lines = text.ReplaceLineEndings("\n").Split('\n');
        return string.Join('\n', lines.Select(HideLine));
    }

    [GeneratedRegex(@"^\d{4}-\d\d-\d\dT[\d:.]+Z ")]
    private static partial Regex Timestamp();

    /// <summary>A line of a stack trace. The group leaves out the path of the source.</summary>
    [GeneratedRegex(@"^(\s+at (System|Microsoft|Harness)\.[\w.`<>\[\],|$+]+)\(")]
    private static partial Regex StackFrame();

    /// <summary>Addresses whose parts would each pass as a small number: IPv6, and those of network cards.</summary>
    [GeneratedRegex(@"[0-9a-fA-F:]*::[0-9a-fA-F:]*[0-9a-fA-F]|([0-9a-fA-F]{1,4}:){4,}[0-9a-fA-F]{1,4}")]
    private static partial Regex AddressWithColons();

    /// <summary>Small numbers, versions, Windows' status codes, FreeRDP's errors and .NET's exceptions.</summary>
    [GeneratedRegex(
        @"^(\d{1,5}(\.\d{1,5}){0,2}(ms|s|m|h)?"
            + @"|0x[0-9a-fA-F]{1,8}|107374\d{4}"
            + @"|ERR(CONNECT|INFO)_[A-Z_]+"
            + @"|(System|Microsoft|Harness)\.[\w.]*Exception)$"
    )]
    private static partial Regex Technical();

    private string HideLine(string line)
    {
        if (StackFrame().Match(line) is { Success: true } frame)
            return frame.Groups[1].Value;

        var time = Timestamp().Match(line).Value;

        // Without its colons, an address is one word that is none of ours.
        var rest = AddressWithColons().Replace(line[time.Length..], address => $"ip_{address.Value.Replace(':', '_')}");
        return time + KnownWords.Word().Replace(rest, word => HideWord(word.Value));
    }

    private string HideWord(string word)
    {
        if (anonymity.FindAlias(word) is { } known)
            return known;
        if (_knownWords.Contains(word) || Technical().IsMatch(word))
            return word;

        _aliases.TryAdd(word, $"word-{_aliases.Count + 1}");
        return _aliases[word];
    }
}
