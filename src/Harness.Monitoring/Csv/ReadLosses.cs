using System.Text;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;

namespace Harness.Monitoring.Csv;

/// <summary>Counts what could not be read, so that nothing goes missing in silence.</summary>
/// <param name="encoding">The one that the user gave.</param>
internal sealed class ReadLosses(Encoding? encoding = null)
{
    private long _rows;
    private long _cells;
    private string? _firstRow;
    private string? _firstCell;

    public long Blanks { get; set; }

    public bool HasUnreadableText { get; set; }

    public bool HasRowsOrCells => _rows > 0 || _cells > 0;

    /// <param name="place">Its line, or its number where there are no lines.</param>
    public void Row(long place)
    {
        _rows++;
        _firstRow ??= $"{place}";
    }

    /// <summary>The cell's text stays out of the message, since an export may hold anything.</summary>
    public void Cell(long line, string column)
    {
        _cells++;
        _firstCell ??= $"line {line} of column '{NumberText.Shorten(column)}'";
    }

    public void Cells(int count, string column)
    {
        _cells += count;
        if (count > 0)
            _firstCell ??= $"column '{NumberText.Shorten(column)}'";
    }

    public Import AddTo(Import import, string path)
    {
        var findings = Findings(path, isXml: import.Format == Import.EventLog);
        var newFindings = findings.Where(finding => import.Findings.All(known => known.Id != finding.Id));
        return import with
        {
            BlankCells = import.BlankCells + Blanks,
            BadCells = import.BadCells + _cells,
            SkippedRows = import.SkippedRows + _rows,
            Findings = [.. import.Findings, .. newFindings],
        };
    }

    private IEnumerable<Finding> Findings(string path, bool isXml)
    {
        if (HasUnreadableText)
            yield return UnreadableText.Warning(path, encoding);
        if (_rows > 0)
        {
            var count = Say.Count(_rows, isXml ? "event" : "row");
            var first = isXml ? $"number {_firstRow}" : $"line {_firstRow}";
            var causes = isXml
                ? "cut short, or not valid XML"
                : "cut short, without a time, or with more or fewer cells than the header";
            yield return Finding.Warning(
                "rows-skipped",
                $"{path}: {count} could not be read, first {first}: {causes}.",
                "The rest is used. If much is missing, export it again."
            );
        }

        if (_cells > 0)
        {
            yield return Finding.Warning(
                "bad-cells",
                $"{path}: {Say.Count(_cells, "cell")} could not be read, first in {_firstCell}.",
                "They count as missing, and the rest of their rows is used."
            );
        }
    }
}
