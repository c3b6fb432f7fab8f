using Harness.Analysis.Imports;
using Harness.Analysis.Logons;

namespace Harness.Reporting.Data;

internal static class ImportSheets
{
    public static IEnumerable<Sheet> Of(ImportSet set) =>
        new[]
        {
            Phases(set.Logons),
            Operations([.. set.Traces.Select(import => import.Trace!)]),
            Series(set.Series),
        }.Where(sheet => sheet.Rows.Any());

    /// <summary>A row for each logon as a whole, each of its phases, and each part of those.</summary>
    public static Sheet Phases(IEnumerable<Logon> logons) =>
        new(
            "logon_phases",
            ["started", "user", "host", "phase", "part", "start_ms", "duration_ms", "unfinished"],
            from logon in logons
            from row in logon
                .Phases.SelectMany(phase =>
                    phase
                        .Parts.Select(part => new object?[] { phase.Name, part.Name, part.StartMs, part.Ms, false })
                        .Prepend([phase.Name, null, phase.StartMs, phase.Ms, phase.Unfinished])
                )
                .Prepend(["whole", null, null, logon.TotalMs, logon.Unfinished])
            select (object?[])[logon.Started, logon.User, logon.Host, .. row]
        );

    public static Sheet Operations(IReadOnlyList<Trace> traces) =>
        new(
            "operations",
            ["trace", "extension", "class", "operation", "count", "total_ms"],
            traces.SelectMany(
                (trace, i) =>
                    trace
                        .Operations.Concat(trace.Extensions)
                        .Select(tally =>
                            new object?[]
                            {
                                i + 1,
                                tally.Extension,
                                tally.Class,
                                tally.Name,
                                tally.Count,
                                tally.TotalMs,
                            }
                        )
            )
        );

    private static Sheet Series(IEnumerable<Series> all) =>
        new(
            "series",
            ["time", "entity", "instance", "metric", "value", "rows"],
            from series in all
            from point in series.Points
            select new object?[]
            {
                double.IsNaN(point.AtMs) ? null : DateTimeOffset.UnixEpoch.AddMilliseconds(point.AtMs),
                series.Entity,
                series.Instance,
                series.Metric,
                point.Mean,
                point.Count,
            }
        );
}
