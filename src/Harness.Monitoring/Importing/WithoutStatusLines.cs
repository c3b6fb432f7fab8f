using System.Text;
using System.Text.RegularExpressions;

namespace Harness.Monitoring.Importing;

/// <summary>
/// Empties the lines that a command prints among its rows, such as typeperf's "Exiting, please wait...".
/// They are in the machine's language, and are told by having words and no digit. Line numbers stay as they were.
/// </summary>
internal sealed partial class WithoutStatusLines(TextReader text) : TextReader
{
    private const int LongestStatus = 200;

    private readonly char[] _block = new char[1 << 14];
    private ReadOnlyMemory<char> _ready;

    public override int Peek()
    {
        if (_ready.IsEmpty)
            _ready = NextBlock().AsMemory();
        return _ready.IsEmpty ? -1 : _ready.Span[0];
    }

    public override int Read()
    {
        Span<char> one = stackalloc char[1];
        return Read(one) == 0 ? -1 : one[0];
    }

    public override int Read(char[] buffer, int index, int count) => Read(buffer.AsSpan(index, count));

    public override int Read(Span<char> buffer)
    {
        if (Peek() < 0)
            return 0;

        var count = Math.Min(buffer.Length, _ready.Length);
        _ready.Span[..count].CopyTo(buffer);
        _ready = _ready[count..];
        return count;
    }

    protected override void Dispose(bool disposing)
    {
        text.Dispose();
        base.Dispose(disposing);
    }

    /// <summary>A block ends at the end of a line, unless that line is too long to be a status.</summary>
    private string NextBlock()
    {
        var count = text.ReadBlock(_block);
        var rest = new StringBuilder();
        while (rest.Length <= LongestStatus && text.Peek() is not (-1 or '\r' or '\n'))
            rest.Append((char)text.Read());
        return WithoutDigits().Replace(string.Concat(_block.AsSpan(0, count), rest.ToString()), Emptied);
    }

    private static string Emptied(Match line) =>
        line.Length <= LongestStatus && line.Value.Any(char.IsLetter) ? $"{line.Value[0]} " : line.Value;

    [GeneratedRegex(@"[\r\n](?>[^0-9\r\n]+)(?![0-9])")]
    private static partial Regex WithoutDigits();
}
