using System.Runtime.CompilerServices;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Csv;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>Process Monitor's CSV. Its Detail and Command Line columns hold environment variables and values, and are never read.</summary>
internal sealed class TraceImporter : IImporter
{
    public bool Recognises(ExportFile file) => Header(file) is not null;

    public IEnumerable<Import> Read(IEnumerable<ExportFile> files) =>
        files.Select(file => Importer.Guarded(file.Path, () => Read(file)));

    private static CsvHeader? Header(ExportFile file) =>
        CsvHeader.Find(file, names =>
            names.Select(name => CsvText.Plain(file.Options.Usual(name))).ToList() is var plain
            && plain.Contains("operation")
            && (plain.Contains("processname") || plain.Contains("timeofday"))
        );

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static Import Read(ExportFile file)
    {
        var header = Header(file)!;
        using var rows = new CsvStream(file, header, linesAreRows: false);
        var duration = rows.Column("Duration");
        var numbers = duration is { } column ? new NumberCells(file, rows, header.Separator, [column]) : null;
        var (clock, sums) = (new TraceClock(file, rows), new TraceSums(rows));
        var (filter, extensions) = (new RowFilter(file, rows, clock), new ExtensionWindows(file, rows, clock));
        var (operation, kept) = (rows.Column("Operation")!.Value, 0L);
        while (rows.MoveNext())
        {
            if (rows[operation].IsEmpty)
            {
                rows.Reject();
                continue;
            }
            clock.Note();
            if (!filter.Keeps())
                continue;
            var ms = 1000 * (numbers?.Read(duration!.Value) ?? double.NaN);
            if (ms < 0)
                rows.Losses.Cell(rows.Line, "Duration");
            sums.Add(rows[operation], ms < 0 ? double.NaN : ms, extensions.Find());
            kept++;
        }
        if (rows.Rows == 0)
            throw file.Problem("there is no whole row under the header.");

        var (from, to, spanMs) = clock.Span();
        var trace = sums.Result(new Trace($"{clock.First:O} {rows.Rows} {kept}", spanMs));
        Finding?[] findings =
        [
            duration is null
                ? Finding.Warning(
                    "no-duration",
                    $"{file.Path} has no Duration column, so its operations are only counted.",
                    "In Process Monitor, add Duration under Options, Select Columns, and save it again."
                )
                : null,
            clock.Unreadable is { } why
                ? Finding.Warning(
                    "times-unreadable",
                    $"{file.Path}: {why}",
                    "Counts and durations are right. Without times, the trace has no length, and no operation is tied to a Group Policy extension."
                )
                : null,
            kept == 0
                ? Finding.Warning(
                    "nothing-kept",
                    $"None of the {Say.Count(rows.Rows, "row")} of {file.Path} passes the filter.",
                    "Check --process, --user, --session, --from and --to."
                )
                : null,
            extensions.Any && trace.Extensions.Count == 0
                ? Finding.Info(
                    "trace-not-attributed",
                    $"No operation in {file.Path} falls into a Group Policy extension of the logged logons.",
                    "The trace must include the Group Policy service, with the PID and Time of Day columns. Check --time-zone."
                )
                : null,
        ];
        var import = new Import(file.Path, Import.ProcessMonitor)
        {
            Fingerprints = [file.Fingerprint()],
            Rows = rows.Rows,
            From = from,
            To = to,
            Trace = trace,
            Findings = [.. findings.OfType<Finding>()],
        };
        return rows.Losses.AddTo(import, file.Path);
    }
}
