using System.Text.RegularExpressions;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;
using Harness.Protocol.Windows;

namespace Harness.Monitoring.Counters;

/// <summary>The CSV of Perfmon, which esxtop writes too.</summary>
internal sealed partial class PdhImporter : IImporter
{
    private const int MostMinutesFromUtc = 14 * 60;

    public bool Recognises(ExportFile file) => Header(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file with { HasStatusLines = true })));

    private static CsvHeader? Header(ExportFile file)
    {
        var marker = Marker().Match(file.Head);
        var line = 1 + LineBreak().Count(file.Head.AsSpan(0, marker.Index));
        return marker.Success && line <= CsvText.MostTitleLines
            ? new CsvHeader(line, marker.Groups[1].Value[0], [])
            : null;
    }

    private static Import Read(ExportFile file)
    {
        var header = Header(file)!;
        // A terminal's warning can stand before the header, on the same line.
        using var rows = new CsvStream(file, header, linesAreRows: true, line => line[Marker().Match(line).Index..]);
        var paths = rows.Names.Select((name, i) => i == 0 ? null : CounterPath.Parse(name, i, file.Options)).ToList();
        var columns = paths.OfType<CounterPath>().ToList();
        if (columns.Count == 0)
        {
            throw file.Problem(
                @"no column is named like \\host\object\counter. Its backslashes may have been stripped."
            );
        }

        var isEsxtop = EsxtopCounters.Fits(columns);
        var findings = new List<Finding>();
        var mappings = MapColumns(file, rows.Names, columns, isEsxtop, findings);

        var read = mappings.SelectMany(mapping => mapping.Columns).ToHashSet();
        var leftOut = columns.FindAll(column => !read.Contains(column.Column));
        if (!isEsxtop && CpuNotRead(file, mappings, leftOut) is { } noCpu)
            findings.Add(noCpu);

        var noPaths = rows.Names.Where((name, i) => i > 0 && name.Length > 0 && paths[i] is null);
        var import = new Import(file.Path, isEsxtop ? Import.Esxtop : Import.Perfmon) { Findings = findings };
        import = LeftOutColumns.AddTo(import, [.. NamesOf(leftOut), .. noPaths]);

        var zone = StatedZone(rows.Names[0]) ?? (isEsxtop ? TimeZoneInfo.Utc : null);
        return CounterRows.Read(import, file, rows, header.Separator, timeColumn: 0, mappings, zone);
    }

    /// <summary>The known counters and those that --counter asks for. If there are none, every column.</summary>
    private static List<ColumnMapping> MapColumns(
        ExportFile file,
        string[] names,
        List<CounterPath> columns,
        bool isEsxtop,
        List<Finding> findings
    )
    {
        var known = columns
            .GroupBy(column => column.Host)
            .SelectMany(host => isEsxtop ? EsxtopCounters.Of([.. host], findings) : PerfmonCounters.Of([.. host]))
            .ToList();
        var readOnTheirOwn = known
            .Where(mapping => mapping.Columns.Length == 1)
            .Select(mapping => (mapping.Columns[0], mapping.Series.Source))
            .ToHashSet();
        var asked = columns
            .Where(column => !readOnTheirOwn.Contains((column.Column, column.Source)))
            .Where(column => file.Options.AsksFor(names[column.Column]))
            .ToList();
        if (known.Count + asked.Count == 0)
        {
            asked = columns;
            findings.Add(
                Finding.Info(
                    "unknown-counters",
                    $"No counter of {file.Path} has a name that is known here, as on a translated Windows, "
                        + "so all are read under their own.",
                    "Choose among them with --counter, or give their English names with --column 'THEIRS=ENGLISH'."
                )
            );
        }

        var role = isEsxtop ? MachineRole.PhysicalHost : MachineRole.SessionHost;
        var all = known.Concat(asked.Select(column => column.UnderOwnName(role)));
        return [.. all.DistinctBy(mapping => mapping.Series)];
    }

    /// <summary>The header's first cell ends with the minutes that must be added to reach UTC.</summary>
    private static TimeZoneInfo? StatedZone(string firstCell)
    {
        var bias = Bias().Match(firstCell);
        if (!bias.Success)
            return null;

        var minutes = int.Parse(bias.Groups[1].Value);
        return Math.Abs(minutes) <= MostMinutesFromUtc ? ImportOptions.ZoneAt(TimeSpan.FromMinutes(-minutes)) : null;
    }

    /// <summary>Several instances of a counter share a name with a star.</summary>
    private static IEnumerable<string> NamesOf(List<CounterPath> columns) =>
        from alike in columns.GroupBy(column => column.Kind)
        let isOne = alike.All(column => column.Source == alike.First().Source)
        from column in alike
        select isOne ? column.Source : alike.Key;

    /// <summary>
    /// Windows translates some objects and not others, so a file can seem to be read while its CPU is not.
    /// </summary>
    private static Finding? CpuNotRead(ExportFile file, List<ColumnMapping> mappings, List<CounterPath> leftOut)
    {
        if (mappings.Exists(mapping => mapping.Series.Metric is Metrics.Cpu or Metrics.CpuUtility))
            return null;

        var likely = leftOut.Find(column =>
            column.IsOf("_Total")
            && column.Name.Contains('%')
            && !WindowsCounter.All.Any(counter => column.In(counter.Group))
        );
        return likely is null
            ? null
            : Finding.Warning(
                "cpu-not-read",
                $"No CPU was read from {file.Path}. "
                    + $"Its column '{likely.Source}' may be that counter in another language.",
                @"If so, give --column 'THAT COLUMN=Processor(_Total)\% Processor Time'."
            );
    }

    /// <summary>The first cell, and the separator after it. A zone's name may hold a comma.</summary>
    [GeneratedRegex(
        """(?:"\(PDH-[CT]SV[^"\r\n]{0,200}"|\(PDH-[CT]SV[^"\r\n,;\t|]{0,200}) *([,;\t|])""",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Marker();

    [GeneratedRegex(@"\((-?[0-9]{1,4})\)$")]
    private static partial Regex Bias();

    [GeneratedRegex(@"\r\n?|\n")]
    private static partial Regex LineBreak();
}
