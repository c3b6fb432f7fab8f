using Harness.Analysis;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <param name="Ms">One for each bar.</param>
internal sealed record Layer(string Name, Color Color, double[] Ms);

/// <summary>
/// Times that add up, a bar for each label. Every bar has its sum, and each part that has room its seconds.
/// </summary>
internal static class StackedBars
{
    /// <summary>Enough for "1000 to 1200" beside the axis's title.</summary>
    private const int SharedNameLetters = 15;

    /// <param name="scaleMs">For charts that are set side by side, the longest bar of them all.</param>
    public static Chart Of(
        string title,
        string yLabel,
        string[] labels,
        IReadOnlyList<Layer> layers,
        double? scaleMs = null
    )
    {
        var chart = new Chart(title, "Mean logon time (s)", yLabel) { Height = 115 + (25 * labels.Length) };
        var rows = new BarRows(chart);
        for (var row = 0; row < labels.Length; row++)
        {
            var sumMs = 0.0;
            foreach (var layer in layers.Where(layer => layer.Ms[row] > 0))
            {
                var bar = rows.Add(row, sumMs / 1000, (sumMs + layer.Ms[row]) / 1000, layer.Color, size: 0.76);
                bar.LineWidth = 1;
                bar.LineColor = Colors.White;
                rows.WriteInside(bar, $"{layer.Ms[row] / 1000:0.0}");
                sumMs += layer.Ms[row];
            }
            rows.Name(row, labels[row]);
            rows.WriteAfter(row, sumMs / 1000, sumMs > 0 ? Say.Time(sumMs) : "none");
        }

        foreach (var layer in layers)
            chart.Plot.Legend.ManualItems.Add(new LegendItem { LabelText = layer.Name, FillColor = layer.Color });
        return rows.Finish(labels.Length, scaleMs is { } ms ? new SharedScale(ms / 1000, SharedNameLetters) : null);
    }
}
