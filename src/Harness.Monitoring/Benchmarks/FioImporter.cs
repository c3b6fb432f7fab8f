using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using Harness.Analysis.Imports;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Benchmarks;

/// <summary>fio's JSON. The jobs of one reporting group ran together, and are one test.</summary>
internal sealed partial class FioImporter : IImporter
{
    private const string Key = "\"fio version\"";
    private const double NsPerMs = 1e6;

    public bool Recognises(ExportFile file) => file.Head.Contains(Key, StringComparison.Ordinal);

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static Import Read(ExportFile file)
    {
        var text = file.ReadAll();
        using var document = Parse(file, text);
        var root = document.RootElement;
        var entries = root.Field("jobs").Items().Concat(root.Field("client_stats").Items());
        var groups = entries
            .Where(entry => !entry.TextIs("jobname", "All clients"))
            .Select(entry => new FioJob(entry, root.Field("global options")))
            .GroupBy(job => job.Group);
        var wasStopped = text.Contains("terminating on signal", StringComparison.Ordinal);
        var date = ForeignJson.FromUnixMs(1000 * root.Amount("timestamp"));
        var tests = groups.Select(
            (jobs, i) => TestOf($"{file.Path} ({i + 1})", [.. jobs], wasStopped) with { Date = date }
        );
        return TestImport.Of(file, Import.Fio, [.. tests], []);
    }

    /// <summary>fio prints its notes before the JSON, and may print its usual report after it.</summary>
    private static JsonDocument Parse(ExportFile file, string text)
    {
        var key = text.IndexOf(Key, StringComparison.Ordinal);
        if (key != text.LastIndexOf(Key, StringComparison.Ordinal))
        {
            throw file.Problem(
                "it holds several reports of fio, which may be of one run. "
                    + "Keep each run in a file of its own, and leave out --status-interval."
            );
        }

        var start = FirstBrace().Match(text).Index;
        var reader = new Utf8JsonReader(Encoding.UTF8.GetBytes(text[start..]));
        try
        {
            return JsonDocument.ParseValue(ref reader);
        }
        catch (JsonException error)
        {
            var line = text.AsSpan(0, start).Count('\n') + error.LineNumber + 1;
            throw file.Problem("fio's JSON is damaged or cut short here.", line);
        }
    }

    private static ImportedTest TestOf(string name, List<FioJob> jobs, bool wasStopped)
    {
        var test = new ImportedTest(name);
        var flows = jobs.SelectMany(job => job.Flows).ToList();
        if (wasStopped)
            return test with { LeftOut = "fio was stopped by a signal" };
        if (jobs.Find(job => job.Error > 0) is { } failed)
            return test with { LeftOut = $"a job ended with error {failed.Error}" };
        if (jobs.Exists(job => job.IsDamaged))
            return test with { LeftOut = "a job's figures are missing or damaged" };
        if (flows.Count == 0)
            return test with { LeftOut = "it did no I/O" };
        return test with { Profile = FioProfile.Of(jobs), Readings = FiguresOf(flows).Readings(Import.Fio) };
    }

    /// <summary>As fio adds up a group: all the work over the longest time.</summary>
    private static DiskFigures FiguresOf(List<FioFlow> flows)
    {
        var seconds = flows.Max(flow => flow.RuntimeMs) / 1000;
        double Iops(IEnumerable<FioFlow> some) => some.Sum(flow => flow.Iops * flow.RuntimeMs / 1000) / seconds;

        var bytes = flows.Sum(flow => flow.BytesPerSecond * flow.RuntimeMs / 1000);
        var hasLatencies = flows.TrueForAll(flow => flow.LatencyNs > 0);
        var latencyNs = flows.Sum(flow => flow.LatencyNs * flow.Count) / flows.Sum(flow => flow.Count);
        return new DiskFigures(
            Iops(flows),
            Iops(flows.Where(flow => flow.Direction == "read")),
            Iops(flows.Where(flow => flow.Direction == "write")),
            bytes / seconds / (1 << 20)
        )
        {
            LatencyMs = hasLatencies ? latencyNs / NsPerMs : null,
            // Percentiles cannot be added up.
            Latency95Ms = flows is [var only] ? only.Latency95Ns / NsPerMs : null,
        };
    }

    [GeneratedRegex(@"^[ \t]*\{", RegexOptions.Multiline)]
    private static partial Regex FirstBrace();
}
