using System.Runtime.CompilerServices;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Counters;

/// <summary>
/// Reads a table with a time and then a column for each counter. Only the picked columns are ever parsed.
/// </summary>
internal static class CounterRows
{
    /// <summary>
    /// What typeperf and vCenter write for a sample that they did not get. In esxtop it is a setting's "unlimited".
    /// </summary>
    public const double NoSample = -1;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static Import Read(
        Import import,
        ExportFile file,
        CsvStream rows,
        char separator,
        int timeColumn,
        IReadOnlyList<ColumnMapping> mappings,
        TimeZoneInfo? zone
    )
    {
        var columns = mappings.SelectMany(mapping => mapping.Columns).Distinct().ToArray();
        var numbers = new NumberCells(file, rows, separator, columns);
        var series = new SeriesSet();
        var times = new TimeCells(file, () => rows.Peek([timeColumn], int.MaxValue)) { Zone = zone };

        // Each mapping has a buffer for its cells, so that a row allocates nothing.
        var targets = mappings
            .Select(mapping => new Target(mapping, series.Track(mapping.Series), new double[mapping.Columns.Length]))
            .ToArray();
        var row = new double[rows.Names.Length];
        var marksNoSample = import.Format != Import.Esxtop;
        var previous = double.NaN;
        var repeats = 0L;
        string? firstTime = null;
        while (rows.MoveNext())
        {
            times.IsMonthFirst = rows.IsQuoted && separator is ',' or '\t';
            firstTime ??= rows.Text(timeColumn);
            var atMs = TimeCells.Ms(times.Read(rows.Text(timeColumn)));
            if (atMs is not > 0)
            {
                rows.Reject();
                continue;
            }

            if (atMs == previous)
                repeats++;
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

            AddRow(series, targets, atMs, row);
        }

        if (rows.Rows == 0)
            throw file.Problem(WhyNoRows(firstTime));

        var mostTimesRepeat = repeats * 2 >= rows.Rows;
        Finding[] coarse = mostTimesRepeat ? [CoarseTimes(file)] : [];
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

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static void AddRow(SeriesSet series, Target[] targets, double atMs, double[] row)
    {
        foreach (var (mapping, points, values) in targets)
        {
            for (var i = 0; i < values.Length; i++)
                values[i] = row[mapping.Columns[i]];

            var value = mapping.Combine(values);
            if (double.IsFinite(value))
                series.Add(points, atMs, value);
        }
    }

    private static string WhyNoRows(string? firstTime)
    {
        if (firstTime is null)
            return "there is no complete row under the header.";
        return $"'{NumberText.Shorten(firstTime)}' is not a date with a time, and no other row has one. "
            + "A spreadsheet cuts times short when it saves; import the file as the tool wrote it.";
    }

    private static Finding CoarseTimes(ExportFile file) =>
        Finding.Warning(
            "coarse-times",
            $"{file.Path}: most rows have the time of the row before, as when a spreadsheet has dropped the seconds.",
            "Means are right, and curves up to a minute early. Import the file as the tool wrote it."
        );

    private readonly record struct Target(ColumnMapping Mapping, List<SeriesPoint> Points, double[] Values);
}
