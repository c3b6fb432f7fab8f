using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>
/// Process Monitor's CSV. Its Detail and Command Line columns hold environment variables and values, and are never
/// read.
/// </summary>
internal sealed class TraceImporter : IImporter
{
    public bool Recognises(ExportFile file) => Header(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.ExplainingErrors(file.Path, () => Read(file)));

    private static CsvHeader? Header(ExportFile file) => CsvHeader.Find(file, names =>
        {
            var plain = names.Select(name => CsvText.Plain(file.Options.UsualName(name))).ToList();
            return plain.Contains("operation") && (plain.Contains("processname") || plain.Contains("timeofday"));
        });

    /// <param name="leastBytesToHalve">From this size on, two threads read it.</param>
    internal static Import Read(ExportFile file, long leastBytesToHalve = 16 << 20)
    {
        var header = Header(file)!;
        var isLarge = new FileInfo(file.Path).Length >= leastBytesToHalve;
        var halves = isLarge ? TracePass.TryReadHalves(file, header) : null;
        var passes = halves ?? [TracePass.ReadWhole(file, header)];
        var rows = passes.Sum(pass => pass.Rows);
        var kept = passes.Sum(pass => pass.Kept);
        if (rows == 0)
            throw file.Problem("there is no complete row under the header.");

        var clock = passes[^1].Clock;
        var (from, to, spanMs) = clock.Span();
        var unsummed = new Trace($"{clock.First:O} {rows} {kept}", spanMs);
        var trace = TraceRanking.Of([.. passes.Select(pass => pass.Sums.AddTo(unsummed))]);

        var import = new Import(file.Path, Import.ProcessMonitor)
        {
            Fingerprints = [file.Fingerprint()],
            Rows = rows,
            From = from,
            To = to,
            Trace = trace,
            Findings = [.. Findings(file, passes, trace)],
        };
        foreach (var pass in passes)
            import = pass.Losses.AddTo(import, file.Path);
        return import;
    }

    private static IEnumerable<Finding> Findings(ExportFile file, TracePass[] passes, Trace trace)
    {
        if (!passes[0].HasDurations)
        {
            yield return Finding.Warning(
                "no-duration",
                $"{file.Path} has no Duration column, so its operations are only counted.",
                "In Process Monitor, add Duration under Options, Select Columns, and save it again."
            );
        }

        if (passes[^1].Clock.Unreadable is { } why)
        {
            yield return Finding.Warning(
                "times-unreadable",
                $"{file.Path}: {why}",
                "Counts and durations are right. "
                    + "Without times, the trace has no length, and no operation is tied to a Group Policy extension."
            );
        }

        if (passes.All(pass => pass.Kept == 0))
        {
            var rows = Say.Count(passes.Sum(pass => pass.Rows), "row");
            yield return Finding.Warning(
                "nothing-kept",
                $"None of the {rows} of {file.Path} passes the filter.",
                "Check --process, --user, --session, --from and --to."
            );
        }

        if (passes[0].KnowsExtensions && trace.Extensions.Count == 0)
        {
            yield return Finding.Info(
                "trace-not-attributed",
                $"No operation in {file.Path} falls into a Group Policy extension of the logged logons.",
                "The trace must include the Group Policy service, with the PID and Time of Day columns. "
                    + "Check --time-zone."
            );
        }
    }
}
