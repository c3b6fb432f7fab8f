using Harness.Analysis;
using Harness.Analysis.Imports;

namespace Harness.Reporting.Pages;

internal static class TraceTables
{
    private const int MostRows = 8;

    public static IEnumerable<Block> Of(Trace? trace, string whose) =>
        trace is null
            ? []
            : new (string By, IEnumerable<Tally> Tallies)[]
            {
                ("Class", trace.Classes),
                ("Read or write", trace.Access),
                ("Operation", trace.Operations.Where(tally => tally.WaitMs is null)),
                ("Hive", trace.Hives),
                ("Key", trace.Keys),
                ("Process", trace.Processes.OrderByDescending(tally => tally.TotalMs)),
            }
                .Where(each => each.Tallies.Any())
                .Select(
                    (each, i) =>
                        new Table(
                            [each.By, "Class", "Count", "Time", "Slowest"],
                            [
                                .. each
                                    .Tallies.Take(MostRows)
                                    .Select(tally =>
                                        new[]
                                        {
                                            tally.Name,
                                            tally.Class,
                                            Say.Number(tally.Count),
                                            Say.Time(tally.TotalMs),
                                            Say.Time(tally.MaxMs),
                                        }
                                    ),
                            ],
                            TextColumns: 2,
                            i == 0 ? whose : ""
                        )
                );
}
