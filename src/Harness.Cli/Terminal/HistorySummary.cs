using Harness.Analysis;
using Harness.Analysis.Trends;

namespace Harness.Cli.Terminal;

internal static class HistorySummary
{
    public static Reply Of(History history, IEnumerable<string> more)
    {
        var answer = (history.Simulated ? "Simulated: " : "") + history.Answer;
        return new Reply(history, [.. history.Series.SelectMany(Lines), .. more, answer])
        {
            Warnings = history.Findings.Select(RunSummary.Describe),
        };
    }

    private static IEnumerable<string> Lines(HistorySeries series)
    {
        var changes = series.Trends.SelectMany(trend => trend.Changes).OrderBy(change => change.At);
        var points = series.Points;
        var period = $"{points[0].At:d MMM yyyy} to {points[^1].At:d MMM yyyy}";
        string[] head = [.. Trend.Head];
        return
        [
            $"{series.Name}: {Say.Count(points.Count, "point")}, {period}",
            .. Columns.Align([head, .. series.Trends.Select(trend => trend.Cells())]),
            .. changes.Select(change => $"  {change.Sentence}"),
            "",
        ];
    }
}
