using System.Xml;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;
using Harness.Protocol;

namespace Harness.Monitoring.Counters;

/// <summary>
/// DiskSpd's results, as text or XML. Each time span is one test, and its profile is the instance of its figures.
/// </summary>
internal sealed class DiskSpdImporter : IImporter
{
    private const int MostCharacters = 50 << 20;
    private const string XmlStart = "<Results>";
    private const string XmlEnd = "</Results>";

    public bool Recognises(ExportFile file) =>
        file.Head.Contains("Results for timespan", StringComparison.Ordinal)
        || (
            file.Head.Contains(XmlStart, StringComparison.Ordinal)
            && file.Head.Contains("<TimeSpans>", StringComparison.Ordinal)
        );

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static Import Read(ExportFile file)
    {
        using var reader = file.Open();
        if (reader is not StreamReader { BaseStream: FileStream { Length: <= MostCharacters } })
        {
            throw file.Problem(
                $"DiskSpd's results may have {MostCharacters >> 20} MB, and are not read gzipped or from a workbook."
            );
        }

        var text = reader.ReadToEnd();
        var all = TestsIn(file, text);
        var tests = all.FindAll(test => test.IsFinished);
        if (tests.Count == 0)
            throw file.Problem("it holds no finished test of DiskSpd.");

        var series =
            from test in tests
            from figure in test.Figures
            where double.IsFinite(figure.Value ?? double.NaN)
            let key = new Series(
                test.Machine ?? "unnamed",
                MachineRole.SessionHost,
                figure.Metric,
                figure.Source,
                test.Instance
            )
            group new SeriesPoint(double.NaN, figure.Value!.Value, figure.Value.Value, 1) by key into alike
            select alike.Key with
            {
                Points = [.. alike],
            };
        return new Import(file.Path, Import.DiskSpd)
        {
            Fingerprints = [file.Fingerprint()],
            Rows = tests.Count,
            SkippedRows = all.Count - tests.Count,
            Series = [.. series],
            Tests = [.. tests.Select((test, i) => TestOf($"{file.Path} ({i + 1})", test))],
            Findings = [.. Findings(file, all)],
        };
    }

    private static ImportedTest TestOf(string name, DiskSpdTest test)
    {
        var readings =
            from figure in test.Figures
            where double.IsFinite(figure.Value ?? double.NaN)
            select new Reading(Counter.FigureOf(MachineRole.SessionHost, figure.Metric), figure.Value!.Value);
        return new ImportedTest(name)
        {
            Profile = test.Instance,
            Date = test.Date,
            Readings = [.. readings],
        };
    }

    /// <summary>
    /// Reports may have been appended to one another. DiskSpd may print warnings before its XML, and a score after it.
    /// </summary>
    private static List<DiskSpdTest> TestsIn(ExportFile file, string text)
    {
        var parts = text.Split(XmlStart);
        var tests = DiskSpdText.Read(parts[0]).ToList();
        foreach (var part in parts.Skip(1).Select(part => part.Split(XmlEnd, 2)))
        {
            try
            {
                tests.AddRange(DiskSpdXml.Read(ForeignXml.Parse(XmlStart + part[0] + XmlEnd)));
            }
            catch (XmlException error)
            {
                throw file.Problem($"DiskSpd's XML is damaged or cut short. {error.Message}");
            }

            tests.AddRange(DiskSpdText.Read(part.ElementAtOrDefault(1) ?? ""));
        }

        return tests;
    }

    private static IEnumerable<Finding> Findings(ExportFile file, List<DiskSpdTest> tests)
    {
        List<string> Numbers(Func<DiskSpdTest, bool> which) =>
            [
                .. Enumerable
                    .Range(1, tests.Count)
                    .Where(number => which(tests[number - 1]))
                    .Select(number => $"number {number}"),
            ];

        var unfinished = Numbers(test => !test.IsFinished);
        if (unfinished.Count > 0)
        {
            var share = $"{unfinished.Count:#,0} of {Say.Count(tests.Count, "test")}";
            yield return Finding.Warning(
                "tests-unfinished",
                $"{file.Path}: {share} gave no result, and did not count: {NameList.Of(unfinished)}.",
                "DiskSpd was stopped, or the file is cut short. Run those tests again."
            );
        }

        var unknown = Numbers(test => test is { IsFinished: true, Profile: null });
        if (unknown.Count > 0)
        {
            var which = $"{Say.Count(unknown.Count, "test")}: {NameList.Of(unknown)}";
            yield return Finding.Warning(
                "unknown-profile",
                $"{file.Path} does not say the block size, order and share of writes of {which}. "
                    + "The tests that it is compared with may have used other settings.",
                "Keep DiskSpd's whole output, with its Input parameters."
            );
        }

        if (tests.Exists(test => test.Machine?.Contains(UnreadableText.Mark) == true))
            yield return UnreadableText.Warning(file.Path, file.Options.Encoding);
    }
}
