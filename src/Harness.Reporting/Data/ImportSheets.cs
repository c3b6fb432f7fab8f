using Harness.Analysis.Imports;
using Harness.Analysis.Logons;

namespace Harness.Reporting.Data;

internal static class ImportSheets
{
    public static IEnumerable<Sheet> Of(ImportSet set)
    {
        var traces = set.Traces.Select(import => import.Trace!).ToList();
        Sheet[] sheets = [Phases(set.Logons), Operations(traces), Series(set.Series)];
        return sheets.Where(sheet => sheet.Rows.Any());
    }

    /// <summary>A row for each logon as a whole, each of its phases, and each part of those.</summary>
    public static Sheet Phases(IEnumerable<Logon> logons)
    {
        string[] head = ["started", "user", "host", "phase", "part", "start_ms", "duration_ms", "unfinished"];
        return new Sheet("logon_phases", head, logons.SelectMany(PhaseRows));
    }

    public static Sheet Operations(IReadOnlyList<Trace> traces)
    {
        string[] head = ["trace", "extension", "class", "operation", "count", "total_ms"];
        return new Sheet("operations", head, traces.SelectMany((trace, i) => OperationRows(trace, number: i + 1)));
    }

    private static IEnumerable<object?[]> PhaseRows(Logon logon)
    {
        object?[] Row(params object?[] cells) => [logon.Started, logon.User, logon.Host, .. cells];

        yield return Row("whole", null, null, logon.TotalMs, logon.Unfinished);
        foreach (var phase in logon.Phases)
        {
            yield return Row(phase.Name, null, phase.StartMs, phase.Ms, phase.Unfinished);
            foreach (var part in phase.Parts)
                yield return Row(phase.Name, part.Name, part.StartMs, part.Ms, false);
        }
    }

    private static IEnumerable<object?[]> OperationRows(Trace trace, int number)
    {
        foreach (var tally in trace.Operations.Concat(trace.Extensions))
            yield return [number, tally.Extension, tally.Class, tally.Name, tally.Count, tally.TotalMs];
    }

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
