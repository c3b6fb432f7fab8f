using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>A chart as it was drawn. Sizes are in the pixels of a page; the PNG has twice as many.</summary>
/// <param name="DataArea">The part between the axes.</param>
internal sealed record ChartPicture(byte[] Png, int Width, int Height, PixelRect DataArea)
{
    public string Base64 => Convert.ToBase64String(Png);

    /// <summary>The data area, as CSS's <c>inset</c>.</summary>
    public string Inset =>
        $"{DataArea.Top / Height:0.##%} {1 - (DataArea.Right / Width):0.##%} "
        + $"{1 - (DataArea.Bottom / Height):0.##%} {DataArea.Left / Width:0.##%}";
}

/// <summary>The values in one upright strip of a chart. Its place is in percent of the data area's width.</summary>
/// <param name="GapPercent">Its distance from the strip before it.</param>
internal sealed record Readout(double GapPercent, double WidthPercent, string Text);
