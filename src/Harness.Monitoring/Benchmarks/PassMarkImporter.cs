using System.Globalization;
using System.Text.RegularExpressions;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Benchmarks;

/// <summary>PassMark PerformanceTest's results: its CSV and text on Windows, and its YAML on Linux.</summary>
internal sealed partial class PassMarkImporter : IImporter
{
    private const string Composite = "(Composite average)";

    public bool Recognises(ExportFile file)
    {
        if (IsYaml(file))
            return true;

        // A file that someone has made into a results CSV is read as one.
        return file.Head.Contains(Composite, StringComparison.OrdinalIgnoreCase)
            && CsvHeader.WithColumn(file, "configuration") is null;
    }

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static bool IsYaml(ExportFile file) =>
        file.Head.Contains("BaselineInfo:", StringComparison.Ordinal)
        && file.Head.Contains("Results:", StringComparison.Ordinal);

    private static Import Read(ExportFile file)
    {
        if (IsYaml(file))
            return ReadYaml(file);

        var header = CsvHeader.Find(file, IsHeader);
        return header is null ? ReadText(file) : ReadCsv(file, header);
    }

    private static bool IsHeader(string[] names) =>
        names.Skip(1).Any(name => name.Trim().EndsWith(Composite, StringComparison.OrdinalIgnoreCase));

    /// <summary>The export also has the baselines that were loaded, which are other people's computers.</summary>
    private static Import ReadCsv(ExportFile file, CsvHeader header)
    {
        var rows = file.ReadLines()
            .Skip(header.Line)
            .Select(line => CsvText.SplitLine(line, header.Separator))
            .Where(row => row.Any(cell => cell.Trim() != "") && !IsHeader(row))
            .ToList();
        var own = rows.FindAll(row => row.Any(cell => CsvText.SameName(cell, "This Computer")));
        if (own.Count == 0)
            throw file.Problem("PassMark's export has no row 'This Computer'. Run the tests before you export them.");

        var width = Array.FindLastIndex(header.Names, name => name.Trim() != "") + 1;
        if (own.Exists(row => row.Length < width || row.Skip(width).Any(cell => cell.Trim() != "")))
            throw file.Problem("the row 'This Computer' has more or fewer cells than the header. Export it again.");

        var scores = own.ConvertAll(row => new PassMarkScores(file, [.. header.Names.Zip(row)]));
        var tests = scores.Select((each, i) => each.ToTest($"{file.Path} ({i + 1})"));
        Finding?[] findings = [Baselines(file, rows.Count - own.Count), .. scores.Select(each => each.Unread)];
        return TestImport.Of(file, Import.PassMark, [.. tests], findings);
    }

    private static Finding? Baselines(ExportFile file, int count)
    {
        if (count == 0)
            return null;
        return Finding.Info(
            "other-computers",
            $"{file.Path}: {Say.Count(count, "row")} of other computers did not count.",
            "Only the row 'This Computer' is read. Export each computer's results on that computer."
        );
    }

    private static Import ReadText(ExportFile file)
    {
        var scores = new PassMarkScores(file, PairsIn(file));
        var head = file.Head.Replace('\u00A0', ' ');
        var version = Version().Match(head);
        var dateText = Generated().Match(head).Groups[1].Value.Trim();
        var times = new TimeCells(file, () => [dateText]);
        var test = scores.ToTest(file.Path) with
        {
            Version = version.Success ? version.Groups[1].Value : null,
            Date = times.Read(dateText),
        };
        return TestImport.Of(file, Import.PassMark, [test], [scores.Unread, .. times.Findings(file.Path)]);
    }

    private static Import ReadYaml(ExportFile file)
    {
        var pairs = PairsIn(file);
        string? Value(string key) => pairs.Find(pair => pair.Name == key).Value;

        var scores = new PassMarkScores(file, pairs);
        var times = new TimeCells(file, () => []);
        var hasTime = DateTime.TryParseExact(
            Value("TimeStamp"),
            "yyyyMMddHHmmss",
            null,
            DateTimeStyles.None,
            out var at
        );
        var test = scores.ToTest(file.Path) with
        {
            Version = int.TryParse(Value("Major"), out var major) ? $"{major}" : null,
            Date = hasTime && DateFormats.IsPlausibleYear(at.Year) ? times.ToUtc(at) : null,
        };
        if (Value("SystemInformation") is null)
            test = test with { Readings = [], LeftOut = "the file is cut short" };
        return TestImport.Of(file, Import.PassMark, [test], [scores.Unread, .. times.Findings(file.Path)]);
    }

    private static List<(string Name, string Value)> PairsIn(ExportFile file) =>
        [
            .. from line in file.ReadLines()
            let parts = line.Split(':', 2, StringSplitOptions.TrimEntries)
            where parts.Length == 2
            select (parts[0], parts[1].Trim('"', '\'')),
        ];

    [GeneratedRegex(@"PerformanceTest[^\r\n0-9]{0,20}([0-9]{1,2})\.[0-9]")]
    private static partial Regex Version();

    [GeneratedRegex(@"generated on:?([^\r\n]*)", RegexOptions.IgnoreCase)]
    private static partial Regex Generated();
}
