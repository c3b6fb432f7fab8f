using System.Text.RegularExpressions;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.LoginVsi;

/// <summary>The lines that the Analyzer console of Login VSI 4 prints, with or without a header.</summary>
internal sealed partial class AnalyzerImporter : IImporter
{
    private static readonly string[] UsualColumns =
    [
        "TestName",
        "DataTime",
        "BaseLine",
        "VSIMax",
        "Uncorrected",
        "VSIMaxDynamic",
        "LaunchedSessions",
        "ActiveSessions",
        "VSIMaxReached",
    ];

    public bool Recognises(ExportFile file) => LayoutOf(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    /// <returns>Without a header, the usual columns at line 0.</returns>
    private static CsvHeader? LayoutOf(ExportFile file)
    {
        // A file that someone has made into a results CSV is read as one.
        if (CsvHeader.WithColumn(file, "configuration") is not null)
            return null;
        if (CsvHeader.Find(file, names => IsHeader(names, file.Options)) is { } header)
            return header with { Names = Array.ConvertAll(header.Names, file.Options.UsualName) };

        var first = CsvHeader.Find(file, cells => cells.Length >= UsualColumns.Length && cells[2].Trim() != "");
        return first is not null && IsResult(first.Names) ? new CsvHeader(0, first.Separator, UsualColumns) : null;
    }

    private static bool IsHeader(string[] names, ImportOptions options)
    {
        bool Has(string column) => names.Any(name => CsvText.SameName(options.UsualName(name), column));

        return Has("TestName") && Has("VSIMax") && Has("VSIMaxReached");
    }

    private static bool IsResult(string[] cells)
    {
        string Cell(string column) => cells[Array.IndexOf(UsualColumns, column)].Trim();
        double? Number(string column) => NumberText.Parse(NumberText.Ungrouped(Cell(column)).Replace(',', '.'), '.');

        var hasNoMore = cells.Skip(UsualColumns.Length).All(cell => cell.Trim() == "");
        var hasName = Cell("TestName") != "" && !Date().IsMatch(Cell("TestName"));
        var hasDate = Date().IsMatch(Cell("DataTime"));
        var hasResponses = Number("BaseLine") >= 0 && Number("VSIMaxDynamic") >= 0;
        var hasSessions = Number("ActiveSessions") <= Number("LaunchedSessions");
        var endsInNoFigure = Number("VSIMaxReached") is null or 0;
        return hasNoMore && hasName && hasDate && hasResponses && hasSessions && endsInNoFigure;
    }

    private static Import Read(ExportFile file)
    {
        var layout = LayoutOf(file)!;
        var lines = file.ReadLines()
            .Select((line, i) => new AnalyzerRow(i + 1, layout.Names, CsvText.SplitLine(line, layout.Separator)))
            .Skip(layout.Line)
            .Where(row => !row.IsEmpty && !IsHeader(row.Cells, file.Options))
            .ToList();
        var rows = lines.FindAll(row => row.FitsHeader);
        var numbers = new FileNumbers(file, rows.SelectMany(row => row.Cells));
        var times = new TimeCells(file, () => rows.SelectMany(row => new[] { row.Time, row.Reached }));
        var tests = rows.ConvertAll(row => TestOf(row, numbers, times));
        Finding?[] findings = [Skipped(file, lines.FindAll(row => !row.FitsHeader)), .. times.Findings(file.Path)];
        return TestImport.Of(file, Import.LoginVsi, tests, findings);
    }

    private static ImportedTest TestOf(AnalyzerRow row, FileNumbers numbers, TimeCells times)
    {
        var name = row["TestName"];
        var numbered = NumberedRun().Match(name);
        var test = new ImportedTest(name == "" ? $"line {row.Line}" : name)
        {
            Test = numbered.Success ? numbered.Groups[1].Value : null,
            Date = times.Read(row.Time),
        };
        if (test.Date is null && row.HasTimeColumn)
            return test with { LeftOut = "it has no date that can be read, so it may be a row of totals" };

        var vsiMax = numbers.Read(row["VSIMax"]);
        var active = numbers.Read(row["ActiveSessions"]);
        var launched = numbers.Read(row["LaunchedSessions"]);
        if (vsiMax > launched || active > launched || vsiMax % 1 > 0)
            return test with { LeftOut = "its counts of sessions contradict one another" };

        var baseline = numbers.Read(row["BaseLine"]);
        if (baseline is not > 0)
            return test with { LeftOut = "it has no baseline" };

        var saysReached = row.SaysYes || times.Read(row.Reached) is not null;
        if (saysReached && vsiMax is not > 0)
            return test with { LeftOut = "it says that VSImax was reached, but not at how many sessions" };

        // A VSImax of all the sessions that were active is only where the test ended.
        var isReached = saysReached && (active is null || vsiMax < active);
        var sessions = new[] { vsiMax, active }.Where(count => count > 0).Min();
        if (sessions is null)
            return test with { LeftOut = "it had no active sessions" };
        return test with
        {
            Readings =
            [
                new Reading(LoadTestFigures.VsiMax, sessions.Value, LowerBound: !isReached),
                new Reading(LoadTestFigures.Baseline, baseline.Value),
            ],
        };
    }

    private static Finding? Skipped(ExportFile file, List<AnalyzerRow> rows)
    {
        if (rows.Count == 0)
            return null;

        var lines = NameList.Of(rows.Select(row => $"line {row.Line}"));
        return Finding.Warning(
            "rows-skipped",
            $"{file.Path}: {Say.Count(rows.Count, "line")} held no result of the Analyzer, and did not count: {lines}.",
            "Analyze those tests again."
        );
    }

    [GeneratedRegex("^[0-9]{1,4}[./-] ?[0-9A-Za-z]{1,3}[./-] ?[0-9]{1,4}")]
    private static partial Regex Date();

    [GeneratedRegex("^(.+?)[_ -]run[_ -]?[0-9]+$", RegexOptions.IgnoreCase)]
    private static partial Regex NumberedRun();
}
