using Harness.Protocol;

namespace Harness.Control.Yaml;

/// <summary>Collects mistakes, so that all of them are reported at once.</summary>
internal sealed class SettingErrors
{
    private const int MostShown = 50;
    private const int LongestExcerpt = 200;
    private readonly List<(Origin Origin, string Message)> _found = [];

    public void Add(Origin origin, string message) => _found.Add((origin, message));

    public void ThrowIfAny()
    {
        var all = _found
            .DistinctBy(Render)
            .GroupBy(mistake => mistake.Origin.Source.Name)
            .SelectMany(file => file.OrderBy(mistake => (mistake.Origin.Line, mistake.Origin.Column)))
            .ToList();
        if (all.Count == 0)
            return;

        var shown = all.Take(MostShown).Select(Render).ToList();
        if (all.Count > MostShown)
            shown.Add($"... and {all.Count - MostShown} more.");
        throw new BadInputException(shown);
    }

    /// <summary>The file, the line and the message, and below them the line's text with a caret.</summary>
    private static string Render((Origin Origin, string Message) mistake)
    {
        var ((source, line, column), message) = mistake;
        if (line == 0)
            return $"{source.Name}: {message}";

        var heading = $"{source.Name}:{line}:{column}: {message}";
        var text = source.Lines.ElementAtOrDefault(line - 1) ?? "";
        if (text.Length is 0 or > LongestExcerpt || MayHoldSecret(text + message))
            return heading;

        var gutter = new string(' ', $"{line}".Length);
        var indent = new string(' ', column - 1);
        return $"{heading}\n  {line} | {text}\n  {gutter} | {indent}^";
    }

    /// <summary>A password typed into the file by mistake must not go on into a log.</summary>
    private static bool MayHoldSecret(string text) =>
        text.Contains("pass", StringComparison.OrdinalIgnoreCase) || text.Contains("secrets", StringComparison.Ordinal);
}
