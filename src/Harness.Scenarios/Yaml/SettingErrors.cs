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
        if (all.Count > 0)
        {
            throw new BadInputException([
                .. all.Take(MostShown).Select(Render),
                .. all.Count > MostShown ? [$"... and {all.Count - MostShown} more."] : Array.Empty<string>(),
            ]);
        }
    }

    private static string Render((Origin Origin, string Message) mistake)
    {
        var ((source, line, column), message) = mistake;
        if (line == 0)
            return $"{source.Name}: {message}";
        var heading = $"{source.Name}:{line}:{column}: {message}";
        var text = source.Lines.ElementAtOrDefault(line - 1) ?? "";

        // A password typed into the file by mistake must not go on into a log.
        var mayHoldSecret =
            (text + message).Contains("pass", StringComparison.OrdinalIgnoreCase)
            || (text + message).Contains("secrets", StringComparison.Ordinal);
        return text.Length is 0 or > LongestExcerpt || mayHoldSecret
            ? heading
            : $"{heading}\n  {line} | {text}\n  {new string(' ', $"{line}".Length)} | {new string(' ', column - 1)}^";
    }
}
