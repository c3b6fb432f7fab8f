using System.Text.RegularExpressions;

namespace Harness.Control.Recording;

/// <summary>
/// The recorder names an element by its role, label or text, in a spelling of its own. Where Playwright documents one
/// that means the same, that is written.
/// </summary>
internal static partial class RecordedSelector
{
    private const string IntoFrame = " >> internal:control=enter-frame >> ";
    private const string Quoted = """ "(?:[^"\\]|\\.)*" """;
    private const int LongestTimerName = 40;

    public static (string? Frame, string? Element) Split(string selector)
    {
        var parts = Array.ConvertAll(selector.Split(IntoFrame), Documented);
        return (parts.Length > 1 ? string.Join(" => ", parts[..^1]) : null, parts[^1]);
    }

    /// <summary>A name for the timer, such as <c>log-in</c>, from the words on a button.</summary>
    public static string TimerName(string selector)
    {
        var caption = QuotedText().Matches(selector).LastOrDefault()?.Value ?? selector.Replace("internal:", "");
        var name = string.Join('-', Word().Matches(caption).Select(word => word.Value.ToLowerInvariant()));
        return name.Length == 0 ? "click" : name[..Math.Min(name.Length, LongestTimerName)].TrimEnd('-');
    }

    private static string Documented(string selector)
    {
        selector = Role().Replace(selector, DocumentedRole);
        selector = Text().Replace(selector, DocumentedText);
        selector = TestId().Replace(selector, "[$1=$2]");
        return PartOfAttribute().Replace(selector, "[$1*=$2 i]");
    }

    private static string DocumentedRole(Match role)
    {
        var withAttributes = role.Groups[1].Value;
        return "role=" + PartOfName().Replace(withAttributes, "[name*=$1i]");
    }

    private static string DocumentedText(Match text)
    {
        var quoted = text.Groups[1].Value;
        var isExact = text.Groups[2].Value == "s";
        return isExact ? $":text-is({quoted})" : $":text({quoted})";
    }

    [GeneratedRegex($@"internal:role=(\w+(?:\[(?:{Quoted}|[^\]""])*\])*)", RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex Role();

    [GeneratedRegex($@"\[name=({Quoted})i\]", RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex PartOfName();

    [GeneratedRegex($@"internal:text=({Quoted})([is])", RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex Text();

    [GeneratedRegex($@"internal:testid=\[([\w-]+)=({Quoted})s\]", RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex TestId();

    [GeneratedRegex($@"internal:attr=\[([\w-]+)=({Quoted})i\]", RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex PartOfAttribute();

    [GeneratedRegex(Quoted, RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex QuotedText();

    [GeneratedRegex(@"[\p{L}\p{N}]+")]
    private static partial Regex Word();
}
