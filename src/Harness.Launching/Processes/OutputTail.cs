using Harness.Logging;

namespace Harness.Launching.Processes;

/// <summary>The last lines that a program printed, without secrets.</summary>
/// <param name="ownSecrets">Those that only this program knows, besides the ones in <see cref="Secrets"/>.</param>
internal sealed class OutputTail(IReadOnlyList<string?> ownSecrets)
{
    public const int MostLines = 30;
    public const int LongestLine = 300;

    private readonly Queue<string> _lines = [];

    public string LastLine { get; private set; } = "";

    public string Text
    {
        get
        {
            lock (_lines)
                return string.Join('\n', _lines);
        }
    }

    /// <returns>The whole line, without secrets.</returns>
    public string Add(string printed)
    {
        // Secrets go first, since cutting could leave half of one.
        var line = Hide(printed).Trim();
        if (line.Length == 0)
            return line;
        lock (_lines)
        {
            LastLine = line.Length > LongestLine ? line[..LongestLine] : line;
            _lines.Enqueue(LastLine);
            if (_lines.Count > MostLines)
                _lines.Dequeue();
        }
        return line;
    }

    private string Hide(string text)
    {
        foreach (var secret in ownSecrets.Where(secret => !string.IsNullOrEmpty(secret)))
            text = text.Replace(secret!, "***", StringComparison.Ordinal);
        return Secrets.Hide(text);
    }
}
