using System.Globalization;
using System.Text.RegularExpressions;
using System.Xml;
using System.Xml.Linq;
using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Importing;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Monitoring.Counters;

/// <summary>DiskSpd's results, as text or XML. Each time span is one test, and its profile is the instance of its figures.</summary>
internal sealed partial class DiskSpdImporter : IImporter
{
    private const int MostCharacters = 50 << 20;

    public bool Recognises(ExportFile file) =>
        file.Head.Contains("Results for timespan", StringComparison.Ordinal)
        || (
            file.Head.Contains("<Results>", StringComparison.Ordinal)
            && file.Head.Contains("<TimeSpans>", StringComparison.Ordinal)
        );

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.Guarded(file.Path, () => Read(file)));

    private static Import Read(ExportFile file)
    {
        using var reader = file.Open();
        var text = reader is StreamReader { BaseStream: FileStream { Length: <= MostCharacters } }
            ? reader.ReadToEnd()
            : throw file.Problem(
                $"DiskSpd's results may have {MostCharacters >> 20} MB, and are not read gzipped or from a workbook."
            );
        var tests = (text.Contains("<Results>", StringComparison.Ordinal) ? OfXml(file, text) : OfText(text))
            .Where(test => test.Figures[0].Value is not null)
            .ToList();
        if (tests.Count == 0)
            throw file.Problem("it holds no finished test of DiskSpd.");
        var series = tests
            .SelectMany(test =>
                test.Figures.Where(figure => double.IsFinite(figure.Value ?? double.NaN))
                    .Select(figure =>
                        (
                            Series: new Series(
                                test.Machine ?? "unnamed",
                                MachineRole.SessionHost,
                                figure.Metric,
                                figure.Source,
                                test.Profile
                            ),
                            figure.Value!.Value
                        )
                    )
            )
            .GroupBy(
                each => each.Series,
                (alike, values) =>
                    alike with
                    {
                        Points = [.. values.Select(each => new SeriesPoint(double.NaN, each.Value, each.Value, 1))],
                    }
            );
        return new Import(file.Path, Import.DiskSpd)
        {
            Fingerprints = [file.Fingerprint()],
            Rows = tests.Count,
            Series = [.. series],
        };
    }

    private static IEnumerable<Test> OfText(string text)
    {
        // Text that is copied from a mail or a web page has no-break spaces.
        var parts = text.ReplaceLineEndings("\n").Replace('\u00A0', ' ').Split("Results for timespan");
        var profiles = parts[0].Split("timespan:").Skip(1).ToList();
        foreach (
            var (results, profile) in parts
                .Skip(1)
                .Select((results, i) => (results, profiles.ElementAtOrDefault(i) ?? ""))
        )
        {
            // The columns depend on DiskSpd's flags. A row counts only with its line break, since the file may be cut short.
            var lines = results
                .Split('\n')[..^1]
                .Select(line => line.Split('|', StringSplitOptions.TrimEntries))
                .ToList();
            double? Cell(int header, string rowStart, params string[] columns) =>
                header >= 0
                && lines
                    .Skip(header + 1)
                    .TakeWhile(row => row[0].Length > 0)
                    .FirstOrDefault(row => row[0].StartsWith(rowStart, StringComparison.Ordinal))
                    is { } row
                && (rowStart == "total:" ? ["", row[0][rowStart.Length..], .. row[1..]] : row).ElementAtOrDefault(
                    Array.FindIndex(lines[header], columns.Contains)
                )
                    is { } cell
                    ? Number(cell)
                    : null;
            double? Total(string table, params string[] columns) =>
                Cell(
                    lines.FindIndex(row => row is [var only] && only == table) is >= 0 and var at
                    && at + 1 < lines.Count
                        ? at + 1
                        : -1,
                    "total:",
                    columns
                );

            var size = BlockSize().Match(profile);
            yield return new(
                Computer().Match(parts[0]) is { Success: true } name ? name.Groups[1].Value : null,
                Profile(
                    Number(size.Groups[1].Value)
                        * size.Groups[2].Value switch
                        {
                            "K" => 1 << 10,
                            "M" => 1 << 20,
                            _ => 1,
                        },
                    profile.Contains("using random", StringComparison.Ordinal),
                    profile.Contains("performing write", StringComparison.Ordinal)
                        ? 100
                        : Number(Ratio().Match(profile).Groups[1].Value) ?? 0,
                    Number(Threads().Match(results).Groups[1].Value),
                    Number(Depth().Match(profile).Groups[1].Value)
                ),
                [
                    (Metrics.DiskSpdIops, "I/O per s", Total("Total IO", "I/O per s")),
                    (Metrics.DiskSpdThroughput, "MiB/s", Total("Total IO", "MiB/s", "MB/s")),
                    (Metrics.DiskSpdReadIops, "Read IO", Total("Read IO", "I/O per s")),
                    (Metrics.DiskSpdWriteIops, "Write IO", Total("Write IO", "I/O per s")),
                    (Metrics.DiskSpdLatency, "AvgLat", Total("Total IO", "AvgLat")),
                    (
                        Metrics.DiskSpdLatency95,
                        "95th",
                        Cell(lines.FindLastIndex(row => row[0] == "%-ile"), "95th", "Total (ms)")
                    ),
                ]
            );
        }
    }

    private static IEnumerable<Test> OfXml(ExportFile file, string text)
    {
        XElement root;
        try
        {
            // DiskSpd may print warnings before its XML, and a score after it.
            root = ForeignXml.Parse(
                text[text.IndexOf("<Results>", StringComparison.Ordinal)..].Split("</Results>")[0] + "</Results>"
            );
        }
        catch (XmlException error)
        {
            throw file.Problem($"DiskSpd's XML is damaged or cut short. {error.Message}");
        }
        return root.Elements("TimeSpan")
            .Select(
                (results, i) =>
                {
                    var (target, seconds) = (
                        root.Descendants("TimeSpans")
                            .Elements()
                            .ElementAtOrDefault(i)
                            ?.Descendants("Target")
                            .FirstOrDefault(),
                        Number(results.Element("TestTimeSeconds")?.Value)
                    );
                    double? Rate(string name) =>
                        results
                            .Elements("Thread")
                            .Elements("Target")
                            .Elements(name)
                            .Sum(count => Number(count.Value) ?? double.NaN) / seconds;
                    var latency = results.Element("Latency");
                    return new Test(
                        root.Element("System")?.Element("ComputerName")?.Value,
                        Profile(
                            Number(target?.Element("BlockSize")?.Value),
                            target?.Element("Random") is not null,
                            Number(target?.Element("WriteRatio")?.Value) ?? 0,
                            Number(results.Element("ThreadCount")?.Value),
                            Number(results.Element("RequestCount")?.Value) is > 0 and var ofPool
                                ? ofPool
                                : Number(target?.Element("RequestCount")?.Value)
                        ),
                        [
                            (Metrics.DiskSpdIops, "IOCount", Rate("IOCount")),
                            (Metrics.DiskSpdThroughput, "BytesCount", Rate("BytesCount") / (1 << 20)),
                            (Metrics.DiskSpdReadIops, "ReadCount", Rate("ReadCount")),
                            (Metrics.DiskSpdWriteIops, "WriteCount", Rate("WriteCount")),
                            (
                                Metrics.DiskSpdLatency,
                                "AverageTotalMilliseconds",
                                Number(latency?.Element("AverageTotalMilliseconds")?.Value)
                            ),
                            (
                                Metrics.DiskSpdLatency95,
                                "TotalMilliseconds",
                                Number(
                                    latency
                                        ?.Elements("Bucket")
                                        .FirstOrDefault(bucket => bucket.Element("Percentile")?.Value == "95")
                                        ?.Element("TotalMilliseconds")
                                        ?.Value
                                )
                            ),
                        ]
                    );
                }
            );
    }

    private static string Profile(
        double? blockBytes,
        bool isRandom,
        double writePercent,
        double? threads,
        double? depth
    ) =>
        $"{Say.Number(blockBytes / 1024)}K {(isRandom ? "random" : "sequential")}, {writePercent}% writes, Q{Say.Number(depth)} T{Say.Number(threads)}";

    private static double? Number(string? text) =>
        double.TryParse(text?.Replace(',', '.'), NumberStyles.Float, null, out var number) ? number : null;

    [GeneratedRegex(@"block size:\s*([0-9.]+)([KM]?)")]
    private static partial Regex BlockSize();

    [GeneratedRegex(@"read/write ratio: [0-9]+/([0-9]+)")]
    private static partial Regex Ratio();

    [GeneratedRegex(@"thread count:\s*([0-9]+)")]
    private static partial Regex Threads();

    /// <summary>A pool of threads says 0 when each target has a depth of its own.</summary>
    [GeneratedRegex(@"outstanding I/O operations(?: per thread)?: ([1-9][0-9]*)")]
    private static partial Regex Depth();

    [GeneratedRegex(@"computer name:\s*(\S+)")]
    private static partial Regex Computer();

    private sealed record Test(
        string? Machine,
        string Profile,
        (string Metric, string Source, double? Value)[] Figures
    );
}
