using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Benchmarks;

/// <summary>Iometer's results.csv. Each table of results is one test, and only its row ALL counts.</summary>
internal sealed class IometerImporter : IImporter
{
    public bool Recognises(ExportFile file) => HeaderOf(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static CsvHeader? HeaderOf(ExportFile file)
    {
        if (!file.Head.Contains("Target Type", StringComparison.OrdinalIgnoreCase))
            return null;

        // Many access specifications may come before it.
        var headers =
            from line in file.Head.Split('\n', '\r')
            from separator in CsvText.Separators
            let names = line.Split(separator)
            where names is [var first, _, _, ..] && CsvText.SameName(first, "Target Type")
            where names.Any(name => CsvText.SameName(name, "IOps"))
            select new CsvHeader(0, separator, names);
        return headers.FirstOrDefault();
    }

    private static Import Read(ExportFile file)
    {
        var separator = HeaderOf(file)!.Separator;
        var rows = file.ReadLines().Select(line => CellsOf(line, separator)).Where(row => row.Any(cell => cell != ""));
        var steps = StepsIn([.. rows]);
        var numbers = new FileNumbers(file, steps.SelectMany(step => step.Total ?? []));
        var times = new TimeCells(file, () => steps.Select(step => step.Time));
        var tests = steps
            .Select((step, i) => step.ToTest($"{file.Path} ({i + 1})", numbers) with { Date = times.Read(step.Time) })
            .ToList();
        return TestImport.Of(file, Import.Iometer, tests, times.Findings(file.Path));
    }

    /// <summary>The names of disks hold bare quotes.</summary>
    private static string[] CellsOf(string line, char separator)
    {
        var hasBareQuote = line.AsSpan().Count('"') % 2 == 1;
        var cells = hasBareQuote ? line.Split(separator) : CsvText.SplitLine(line, separator);
        return Array.ConvertAll(cells, cell => cell.Trim());
    }

    private static List<IometerStep> StepsIn(List<string[]> rows)
    {
        var steps = new List<IometerStep>();
        var specifications = new List<IometerAccess>();
        var heading = "";
        var time = "";
        var name = "";
        foreach (var row in rows)
        {
            var first = CsvText.Plain(row[0]);
            if (first == "targettype")
                steps.Add(new IometerStep(row, [.. specifications], time));
            if (first is "accessspecifications" or "testtype")
                specifications.Clear();
            if (IsHeading(row[0], first))
            {
                heading = first;
                continue;
            }

            if (heading == "timestamp")
                time = WithFraction(row[0]);
            else if (heading == "accessspecificationname")
                name = row[0];
            else if (heading == "size")
                specifications.Add(new IometerAccess(name, row));
            else if (heading == "targettype")
                steps[^1].Add(row);
        }

        return steps;
    }

    /// <summary>A spreadsheet may have taken the apostrophe away.</summary>
    private static bool IsHeading(string cell, string plain) =>
        cell.StartsWith('\'')
        || plain is "testtype" or "version" or "timestamp" or "size" or "results" or "targettype" or "endtest"
        || plain is "accessspecifications" or "accessspecificationname" or "endaccessspecifications";

    /// <summary>Iometer puts a colon before the milliseconds.</summary>
    private static string WithFraction(string time)
    {
        var last = time.LastIndexOf(':');
        return time.AsSpan().Count(':') == 3 ? $"{time[..last]}.{time[(last + 1)..]}" : time;
    }
}
