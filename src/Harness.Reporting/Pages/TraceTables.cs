using Harness.Analysis;
using Harness.Analysis.Imports;

namespace Harness.Reporting.Pages;

/// <summary>
/// A Process Monitor trace, summed in several ways. Each table adds up to all the operations that it is about.
/// </summary>
internal static class TraceTables
{
    private const int MostRows = 8;
    private const string ClassColumn = "Class";

    public static IEnumerable<Block> Of(Trace? trace)
    {
        if (trace is null)
            return [];
        var all = trace.Classes;
        var registry = all.Where(kind => kind.Class == Trace.Registry).ToList();
        var processes = trace.Processes.OrderByDescending(tally => tally.TotalMs);
        var operations = trace.Operations.Where(tally => tally.WaitMs is null);
        Table?[] tables =
        [
            Of("All operations, by class", "Class of operation", all, all, hasClass: false),
            Of("All operations, by access", "Access", trace.Access, all, hasClass: true),
            Of("All operations, by name", "Operation", operations, all, hasClass: true),
            Of("All operations, by process", "Process", processes, all, hasClass: true),
            Of("Registry operations, by hive with all its keys", "Hive", trace.Hives, registry, hasClass: false),
            Of(
                "Registry operations, by key. A key five levels below its hive includes all its subkeys",
                "Key",
                trace.Keys,
                registry,
                hasClass: false
            ),
        ];
        var reading =
            "A time is the sum over all threads. Operations that only wait are counted, and their time is not.";
        return [new Paragraph(reading), .. tables.OfType<Table>()];
    }

    /// <param name="whole">The classes that the tallies are parts of.</param>
    private static Table? Of(
        string caption,
        string by,
        IEnumerable<Tally> tallies,
        IReadOnlyList<Tally> whole,
        bool hasClass
    )
    {
        var rows = tallies.Take(MostRows).ToList();
        if (rows.Count == 0)
            return null;
        var timed = whole.Where(tally => tally.TotalMs is not null).ToList();
        var totalMs = timed.Count == 0 ? null : timed.Sum(tally => tally.TotalMs);
        var total = new Tally("", "All", whole.Sum(tally => tally.Count), totalMs, whole.Max(tally => tally.MaxMs));
        var others = total.Count - rows.Sum(tally => tally.Count);
        if (others > 0)
        {
            var othersMs = totalMs is { } ms ? Math.Max(0, ms - rows.Sum(tally => tally.TotalMs ?? 0)) : totalMs;
            rows.Add(new Tally("", "All others", others, othersMs, MaxMs: null));
        }

        string[] head = [by, ClassColumn, "Operations", "Summed time", "Slowest one"];
        var table = new Table(head, [.. rows.Append(total).Select(Row)], TextColumns: 2, caption) { HasTotal = true };
        return table.WithoutIf(!hasClass, ClassColumn);
    }

    private static string[] Row(Tally tally) =>
        [
            string.IsNullOrWhiteSpace(tally.Name) ? "(not recorded)" : tally.Name,
            tally.Class,
            Say.Number(tally.Count),
            Say.Time(tally.TotalMs),
            Say.Time(tally.MaxMs),
        ];
}
