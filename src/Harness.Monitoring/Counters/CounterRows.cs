using System.Runtime.CompilerServices;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Counters;

/// <summary>Reads a table with a time and then a column for each counter. Only the picked columns are ever parsed.</summary>
internal static class CounterRows
{
    /// <summary>What typeperf and vCenter write for a sample that they did not get. In esxtop it is a setting's "unlimited".</summary>
    public const double NoSample = -1;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static Import Read(
        Import import,
        ExportFile file,
        CsvStream rows,
        char separator,
        int timeColumn,
        IReadOnlyList<Pick> picks,
        TimeZoneInfo? zone
    )
    {
        var columns = picks.SelectMany(pick => pick.Columns).Distinct().ToArray();
        var numbers = new NumberCells(file, rows, separator, columns);
        var series = new SeriesSet();
        var times = new TimeCells(file, () => rows.Peek([timeColumn], int.MaxValue)) { Zone = zone };
        var targets = picks
            .Select(pick =>
                (pick.Columns, pick.Combine, Points: series.Track(pick.Series), Values: new double[pick.Columns.Length])
            )
            .ToArray();
        var row = new double[rows.Names.Length];
        var marksNoSample = import.Format != Import.Esxtop;
        var previous = double.NaN;
        var repeats = 0L;
        var firstTime = (string?)null;
        while (rows.MoveNext())
        {
            times.IsMonthFirst = rows.IsQuoted && separator is ',' or '\t';
            firstTime ??= rows.Text(timeColumn);
            if (TimeCells.Ms(times.Read(rows.Text(timeColumn))) is not (> 0 and var atMs))
            {
                rows.Reject();
                continue;
            }
            repeats = repeats + (atMs == previous ? 1 : 0);
            previous = atMs;
            foreach (var column in columns)
            {
                row[column] = numbers.Read(column);
                if (marksNoSample && row[column] == NoSample)
                {
                    row[column] = double.NaN;
                    rows.Losses.Blanks++;
                }
            }
            foreach (var (own, combine, points, values) in targets)
            {
                for (var i = 0; i < own.Length; i++)
                    values[i] = row[own[i]];
                if (combine(values) is var value && double.IsFinite(value))
                    series.Add(points, atMs, value);
            }
        }
        if (rows.Rows == 0)
        {
            throw file.Problem(
                firstTime is null
                    ? "there is no whole row under the header."
                    : $"'{NumberText.Shorten(firstTime)}' is no date with a time, and no other row has one. A spreadsheet cuts times short when it saves; import the file as the tool wrote it."
            );
        }

        Finding[] coarse =
            repeats * 2 < rows.Rows
                ? []
                :
                [
                    Finding.Warning(
                        "coarse-times",
                        $"{file.Path}: most rows have the time of the row before, as when a spreadsheet has dropped the seconds.",
                        "Means are right, and curves up to a minute early. Import the file as the tool wrote it."
                    ),
                ];
        import = import with
        {
            Fingerprints = [file.Fingerprint()],
            Rows = rows.Rows,
            From = times.First,
            To = times.Last,
            Findings = [.. import.Findings, .. times.Findings(file.Path), .. coarse],
        };
        return rows.Losses.AddTo(series.AddTo(import), file.Path);
    }
}
