using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Monitoring.Csv;

namespace Harness.Monitoring.Results;

/// <summary>Accounts for the rows, columns and cells of a results CSV that do not count.</summary>
internal static class ResultNotes
{
    public static Finding? Summaries(List<CsvRow> rows)
    {
        if (rows.Count == 0)
            return null;

        var lines = RowList.Lines(rows.Select(row => row.Line));
        return Finding.Info(
            "summary-rows",
            $"{Say.Count(rows.Count, "row")} looked like averages, totals or remarks, "
                + $"and did not count as runs: {lines}.",
            "If one is a run, give it a number like the others."
        );
    }

    public static Finding? TextColumns(List<string> names)
    {
        if (names.Count == 0)
            return null;
        return Finding.Info(
            "text-columns",
            $"{Say.Count(names.Count, "column")} held no numbers, and did not count: {RowList.Of(names)}.",
            "If one is a figure, leave only numbers in its cells. "
                + "If it is the run, date or tool, say so, as in --column Product=tool."
        );
    }

    public static Finding? UnnamedColumns(List<string> names)
    {
        if (names.Count == 0)
            return null;

        var count = Say.Count(names.Count, "column");
        return Finding.Info(
            "unused-columns",
            $"{count} of numbers did not count, because the header does not name a figure: {RowList.Of(names)}.",
            "If one is a figure, give it a name such as logon_ms."
        );
    }

    /// <summary>A run that failed is often the one whose cell is left empty.</summary>
    /// <param name="cells">Each as its column and line.</param>
    public static Finding? EmptyCells(List<string> cells)
    {
        if (cells.Count == 0)
            return null;

        var count = Say.Count(cells.Count, "cell");
        return Finding.Info(
            "empty-cells",
            $"{count} held no number, so the figure rests on the other runs: {RowList.Of(cells)}.",
            "For a run that did not saturate, write its highest load, as in >=150."
        );
    }

    public static Finding UnreadDates(string column) =>
        Finding.Info(
            "dates-not-read",
            $"The column '{column}' did not count, "
                + "because a cell is not a date, or may have the day or the month first. No figure depends on it.",
            "Give --date-order dmy or mdy, or write dates as 2026-03-31."
        );
}
