using System.Runtime.CompilerServices;
using Harness.Monitoring.Importing;
using nietras.SeparatedValues;

namespace Harness.Monitoring.Csv;

/// <summary>
/// The rows of an export of any size, one at a time. A row that does not fit the header is counted and passed over.
/// </summary>
internal sealed class CsvStream : IDisposable
{
    /// <summary>A real cell has a few line breaks at most.</summary>
    private const int MostLinesInRow = 50;

    private readonly ExportFile _file;
    private readonly CsvHeader _header;
    private readonly MarkedEnd _text;
    private readonly SepReader _reader;
    private readonly bool _linesAreRows;
    private readonly Func<string, string>? _trimHeader;
    private readonly int _width;

    /// <summary>The current row's cells, when it had to be split again with its quotes heeded.</summary>
    private string[]? _resplit;

    /// <param name="linesAreRows">
    /// No cell has a line break. Quotes are then left alone unless a row needs them, which is faster, and a stray one
    /// costs only its cell.
    /// </param>
    /// <param name="trimHeader">Takes off what stands before the header on its line.</param>
    public CsvStream(ExportFile file, CsvHeader header, bool linesAreRows, Func<string, string>? trimHeader = null)
    {
        _file = file;
        _header = header;
        _linesAreRows = linesAreRows;
        _trimHeader = trimHeader;
        Losses = new ReadLosses(file.Options.Encoding);

        var hasHeader = file.Half is not { From: > 0 };
        var text = file.Open();
        for (var above = 1; hasHeader && above < header.Line; above++)
            text.ReadLine();
        _text = new MarkedEnd(text, Losses);
        _reader = CsvText.Open(_text, header.Separator, quotes: !linesAreRows);

        Names = Array.ConvertAll(hasHeader ? ReadNames() : header.Names, name => name.Trim());
        _width = Array.FindLastIndex(Names, name => name.Length > 0) + 1;
    }

    public string[] Names { get; }

    public ReadLosses Losses { get; }

    public long Rows { get; private set; }

    public long Line => _header.Line - 1 + _reader.Current.LineNumberFrom;

    /// <summary>Whether the row starts with a quote, as tools write it. A spreadsheet drops such quotes.</summary>
    public bool IsQuoted => !_file.IsSheet && _reader.Current.Span is ['"', ..];

    /// <summary>A cell, without its quotes and the spaces around it. Doubled quotes inside stay doubled.</summary>
    public ReadOnlySpan<char> this[int column]
    {
        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        get
        {
            if (_resplit is not null)
                return column < _resplit.Length ? _resplit[column].AsSpan().Trim() : default;

            var row = _reader.Current;
            var cell = column < row.ColCount ? row[column].Span : default;
            cell = (cell is [.., MarkedEnd.Mark] ? cell[..^1] : cell).Trim();
            return cell is ['"', .., '"'] ? cell[1..^1].Trim() : cell;
        }
    }

    public string Text(int? column) =>
        column is { } at ? this[at].ToString().Replace("\"\"", "\"", StringComparison.Ordinal) : "";

    /// <summary>The column with the first of these names that the header has.</summary>
    public int? Column(params string[] names)
    {
        foreach (var name in names)
        {
            var column = Array.FindIndex(Names, own => CsvText.SameName(_file.Options.UsualName(own), name));
            if (column >= 0)
                return column;
        }

        return null;
    }

    /// <summary>Reads some columns once more from the top, to see how their cells are spelled.</summary>
    public IEnumerable<string> Peek(IReadOnlyCollection<int> columns, int rows)
    {
        using var again = new CsvStream(_file with { Half = null }, _header, _linesAreRows, _trimHeader);
        while (again.Rows < rows && again.MoveNext())
        {
            foreach (var column in columns)
                yield return again.Text(column);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public bool MoveNext()
    {
        while (_reader.MoveNext())
        {
            var row = _reader.Current;
            var isLast = row.Span is [.., MarkedEnd.Mark];
            _resplit = null;

            // An empty row.
            var first = this[0];
            if (first.IsEmpty && row.Span.IndexOfAnyExcept([_header.Separator, '"', ' ', '\t', MarkedEnd.Mark]) < 0)
                continue;

            // Too many cells may mean that a quoted cell holds a separator.
            if (_linesAreRows && row.ColCount > _width && !IsEmptyFrom(_width, row.ColCount))
            {
                _resplit = CsvText.SplitLine(row.Span.TrimEnd(MarkedEnd.Mark).ToString(), _header.Separator);
                first = this[0];
            }

            if (Names[0].Length > 0 && first.SequenceEqual(Names[0]))
            {
                RequireSameHeader();
                continue;
            }

            var count = _resplit?.Length ?? row.ColCount;
            // A spreadsheet may leave a row's last empty cells out, which a tool never does.
            var isShort = count < _width && !_file.IsSheet && (isLast || IsQuoted || count == 1);
            var mayEndInsideQuotes = isLast || row.Span is [.., '\n'];
            var hasOpenQuote = mayEndInsideQuotes && row.Span.Count('"') % 2 == 1;
            if (!isShort && !hasOpenQuote && IsEmptyFrom(_width, count))
            {
                Rows++;
                return true;
            }

            if (row.Span.Count('\n') > MostLinesInRow)
            {
                throw _file.Problem(
                    "a quote is not closed. Put the cell in quotes, and double each quote inside it.",
                    Line
                );
            }

            Losses.Row(Line);
        }

        return false;
    }

    /// <summary>Counts the last row as lost after all.</summary>
    public void Reject()
    {
        Rows--;
        Losses.Row(Line);
    }

    public void Dispose()
    {
        _reader.Dispose();
        _text.Dispose();
    }

    private string[] ReadNames()
    {
        var line = _reader.MoveNext() ? _reader.Current.Span.TrimEnd(MarkedEnd.Mark).ToString() : "";
        return CsvText.SplitLine(_trimHeader?.Invoke(line) ?? line, _header.Separator);
    }

    private bool IsEmptyFrom(int first, int count)
    {
        while (first < count && this[first].IsEmpty)
            first++;
        return first >= count;
    }

    /// <summary>Files that were joined end to end repeat the header.</summary>
    private void RequireSameHeader()
    {
        if (Enumerable.Range(0, _width).Any(column => Text(column) != Names[column]))
            throw _file.Problem("a second export with other columns starts here. Put each in a file of its own.", Line);
    }

    /// <summary>
    /// Ends a last line that has no line break with a mark, since such a line may have been cut short.
    /// </summary>
    private sealed class MarkedEnd(TextReader text, ReadLosses losses) : TextReader
    {
        public const char Mark = '\uFFFF';

        private char _last = '\n';

        public override int Read(Span<char> buffer)
        {
            var count = text.Read(buffer);
            losses.HasUnreadableText |= buffer[..count].Contains(UnreadableText.Mark);

            var endsWithoutLineBreak = count == 0 && _last is not ('\n' or '\r' or Mark);
            if (endsWithoutLineBreak && buffer.Length > 0)
            {
                buffer[0] = Mark;
                count = 1;
            }

            if (count > 0)
                _last = buffer[count - 1];
            return count;
        }

        public override int Read(char[] buffer, int index, int count) => Read(buffer.AsSpan(index, count));

        protected override void Dispose(bool disposing)
        {
            text.Dispose();
            base.Dispose(disposing);
        }
    }
}
