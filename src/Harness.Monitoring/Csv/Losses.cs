using System.Text;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;

namespace Harness.Monitoring.Csv;

/// <summary>Counts what could not be read, so that nothing goes missing in silence.</summary>
/// <param name="encoding">The one that the user gave.</param>
internal sealed class Losses(Encoding? encoding = null)
{
    private long _rows;
    private long _cells;
    private string? _firstRow;
    private string? _firstCell;

    public long Blanks { get; set; }

    public bool HasUnreadableText { get; set; }

    public bool HasRowsOrCells => _rows > 0 || _cells > 0;

    /// <param name="place">Its line, or its number where there are no lines.</param>
    public void Row(long place) => (_rows, _firstRow) = (_rows + 1, _firstRow ?? $"{place}");

    /// <summary>The cell's text stays out of the message, since an export may hold anything.</summary>
    public void Cell(long line, string column) =>
        (_cells, _firstCell) = (_cells + 1, _firstCell ?? $"line {line} of column '{NumberText.Shorten(column)}'");

    public void Cells(int count, string column) =>
        (_cells, _firstCell) = (
            _cells + count,
            _firstCell ?? (count > 0 ? $"column '{NumberText.Shorten(column)}'" : null)
        );

    public Import AddTo(Import import, string path) =>
        import with
        {
            BlankCells = import.BlankCells + Blanks,
            BadCells = import.BadCells + _cells,
            SkippedRows = import.SkippedRows + _rows,
            Findings =
            [
                .. import.Findings,
                .. Findings(path, import.Format == Import.EventLog)
                    .Where(finding => import.Findings.All(known => known.Id != finding.Id)),
            ],
        };

    private IEnumerable<Finding> Findings(string path, bool isXml)
    {
        if (HasUnreadableText)
            yield return UnreadableText.Warning(path, encoding);
        if (_rows > 0)
        {
            yield return Finding.Warning(
                "rows-skipped",
                isXml
                    ? $"{path}: {Say.Count(_rows, "event")} could not be read, first number {_firstRow}: cut short, or no sound XML."
                    : $"{path}: {Say.Count(_rows, "row")} could not be read, first line {_firstRow}: cut short, without a time, or with more or fewer cells than the header.",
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
