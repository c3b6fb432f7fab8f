using Harness.Analysis;
using Harness.Analysis.Branding;
using Harness.Analysis.Gating;
using Harness.Analysis.Trends;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

internal static class HistoryPage
{
    /// <summary>The first figures of a series get the page's width, and a column in the table of points.</summary>
    private const int MainFigures = 3;

    private const int MostCharts = 40;

    public static Page Of(History history)
    {
        var subtitle = $"{Say.Count(history.Points.Count, "point")} in {history.Series.Count} series";
        var verdict = history.Checks.Count == 0 ? "" : $"{CheckList.Verdict(history.Checks)} ";
        Section[] sections =
        [
            .. history.Series.Select(Of),
            new("Findings", [FindingList.Of(history.Findings)]),
            Section.On(Topic.Method, [Method]),
        ];
        return new Page("History", history.Name, subtitle, verdict + history.Answer, history.Simulated, [], sections)
        {
            Doubtful =
                history.Changes.Any(change => change.Open)
                || history.Checks.Any(check => check.Result == CheckResult.Failed),
        };
    }

    private static Paragraph Method =>
        new(
            "Each figure's points are fitted with one level, with steps, or with a drift. A change is shown only if it "
                + "is larger than the margin, and too large for the spread of the points. So under 5% of histories "
                + "without a change show one for the worse. What changed with it need not be its cause."
        );

    private static Section Of(HistorySeries series)
    {
        var changes = series.Trends.SelectMany(trend => trend.Changes).OrderBy(change => change.At).ToList();
        var drawn = series
            .Trends.Select((trend, i) => (Trend: trend, IsMain: i < MainFigures || trend.Changes.Count > 0))
            .OrderBy(each => !each.IsMain);
        var charts = drawn.Take(MostCharts).Select(each => TrendChart.Of(series, each.Trend, each.IsMain));
        string?[] notes =
        [
            series.EqualLoad is { } load
                ? $"Logons and timers are taken at up to {Say.Count((long)load, "session")}, "
                    + "before any of these runs saturates."
                : null,
            series.Trends.Count > MostCharts ? $"Only {MostCharts} of the figures are drawn." : null,
        ];
        return new Section(
            series.Name,
            [
                changes.Count == 0
                    ? new Paragraph("No step or drift shows.")
                    : new Bullets(changes.ConvertAll(change => change.Sentence)),
                Newest(series),
                .. notes.OfType<string>().Select(note => new Paragraph(note)),
                new ChartBlock([.. charts]),
                Points(series),
            ]
        );
    }

    private static Table Newest(HistorySeries series)
    {
        var rows = series.Trends.Select(trend => trend.Cells()).ToList();
        var table = new Table(Trend.Head, rows, TextColumns: 2, "The newest point");
        return table.WithoutIf(series.Trends.All(trend => trend.Reference is null), Trend.Head[^1]);
    }

    private static Table Points(HistorySeries series)
    {
        var figures = series.Trends.Take(MainFigures).Select(trend => trend.Figure).ToList();
        string[] Row(HistoryPoint point) =>
            [
                $"{point.At:d MMM yyyy}",
                point.Name,
                point.DescribeTags(),
                .. figures.Select(figure => point.ReadingOf(figure.Metric)?.Spell() ?? Say.Missing),
            ];
        string[] head = ["Date", "Run", "Tags", .. figures.Select(figure => Say.Capital(figure.Label))];
        var table = new Table(head, [.. series.Points.Select(Row)], TextColumns: 3, "Every point")
        {
            Links = [.. series.Points.Select(point => StudyBlocks.ReportIn(point.Folder))],
        };
        return table.WithoutIf(series.Points.All(point => point.Tags.Count == 0), "Tags");
    }
}
