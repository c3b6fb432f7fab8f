using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>The response against the load, as a chart with its values in a table.</summary>
internal static class ResponseBlocks
{
    private const string Caption = "The response at each load, as a table";
    private const int MostColumns = 6;

    public static Block[] Of(RunResult result)
    {
        if (result.Responses == 0)
            return [];
        var bands = ResponseChart.Bands(result);
        static string[] Row(ResponseBand band)
        {
            var ms = band.Series[0]!.Ms;
            return [band.Loads, Say.Number(ms.Count), Say.Time(ms.Median), Say.Time(ms.P95), Say.Time(ms.Max)];
        }

        string[] head = ["Active sessions", "Responses", "Median", "95th percentile", "Slowest"];
        var table = new Table(head, bands.ConvertAll(Row), Caption: Caption) { IsFolded = true };
        return [new ChartBlock(ResponseChart.Of(result, bands)), table];
    }

    public static IEnumerable<Block> Of(Study study, OverlayCharts charts)
    {
        if (charts.Main() is not { } chart)
            yield break;
        yield return new ChartBlock(chart);
        if (charts.Bands.Count == 0)
            yield break;
        foreach (var columns in Enumerable.Range(0, study.Configurations.Count).Chunk(MostColumns))
        {
            string[] head = ["Active sessions", .. columns.Select(i => study.Configurations[i].Name)];
            string[] Row(ResponseBand band) =>
                [band.Loads, .. columns.Select(i => Say.Time(band.Series[i]?.Ms.Median))];
            var caption = "The median response at each load, as a table";
            yield return new Table(head, charts.Bands.ConvertAll(Row), Caption: caption) { IsFolded = true };
        }
    }
}
