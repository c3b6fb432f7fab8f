using Harness.Analysis;
using Harness.Analysis.Logons;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>A phase has the same colour in every chart.</summary>
internal static class LogonCharts
{
    private const int MostParts = 7;

    private static readonly Dictionary<string, Color> Tones = new()
    {
        [PhaseNames.Broker] = Chart.Red,
        [PhaseNames.Connection] = Chart.Sky,
        [PhaseNames.CitrixProfile] = Color.FromHex("#7fc8a9"),
        [PhaseNames.FsLogix] = Color.FromHex("#b5cc4f"),
        [PhaseNames.FsLogixOffice] = Color.FromHex("#6b7d1f"),
        [PhaseNames.UserProfile] = Chart.Green,
        [PhaseNames.GroupPolicy] = Chart.Orange,
        [PhaseNames.Scripts] = Color.FromHex("#e8c547"),
        [PhaseNames.PreShell] = Chart.Purple,
        [PhaseNames.Shell] = Chart.Blue,
        [PhaseNames.WorkloadReady] = Chart.Grey,
    };

    /// <summary>The median logon, and not a mean, so that the bars are those of something that happened.</summary>
    public static Chart? Timeline(string title, IEnumerable<Logon> any)
    {
        var logons = any.Where(each => each is { Phases.Count: > 0, Unfinished: false })
            .OrderBy(each => each.TotalMs)
            .ToList();
        if (logons.Count == 0)
            return null;
        var (logon, next) = (logons[logons.Count / 2], 0.0);
        var isPlaced = logon.Phases.Any(phase => phase.StartMs is not null);
        var rows = new List<(string Label, double From, double Ms, Color Color)>();
        foreach (var phase in logon.Phases.Where(phase => phase.StartMs is not null || !isPlaced))
        {
            rows.Add(
                (
                    PhaseNames.Label(phase.Name) + (phase.Background ? " (background)" : ""),
                    phase.StartMs ?? next,
                    phase.Ms,
                    ToneOf(phase.Name)
                )
            );
            rows.AddRange(
                phase
                    .Parts.Where(part => part.StartMs is not null)
                    .OrderByDescending(part => part.Ms)
                    .Take(MostParts)
                    .OrderBy(part => part.StartMs)
                    .Select(part =>
                        (
                            part.Name.Length > 34 ? part.Name[..34] + "..." : part.Name,
                            part.StartMs!.Value,
                            part.Ms,
                            ToneOf(phase.Name).WithAlpha(0.45)
                        )
                    )
            );
            next += phase.Ms;
        }

        var chart = new Chart(title, "Seconds into the logon", "", legend: false)
        {
            Height = 70 + (23 * rows.Count),
            Caption =
                $"The median of {Say.Count(logons.Count, "logon")}: {Say.Time(logon.TotalMs)}. "
                + (
                    isPlaced
                        ? "Paler bars are parts of the phase above them, and gaps are unattributed time."
                        : "Only the durations are known, so the phases are drawn end to end."
                ),
        };
        var right = Math.Max(logon.TotalMs, rows.Max(row => row.From + row.Ms)) / 1000;
        foreach (var ((_, from, ms, color), i) in rows.Select((row, i) => (row, i)))
        {
            chart.Plot.Add.Bar(
                new Bar
                {
                    Position = -i,
                    ValueBase = from / 1000,
                    Value = (from + ms) / 1000,
                    Orientation = Orientation.Horizontal,
                    Size = 0.7,
                    FillColor = color,
                    LineWidth = 0,
                }
            );
            var label = chart.Plot.Add.Text(Say.Time(ms), ((from + ms) / 1000) + (0.006 * right), -i);
            (label.LabelAlignment, label.LabelFontSize, label.LabelFontColor) = (Alignment.MiddleLeft, 11, Chart.Ink);
        }
        chart.Plot.Axes.Left.SetTicks([.. rows.Select((_, i) => (double)-i)], [.. rows.Select(row => row.Label)]);
        chart.Plot.Grid.YAxisStyle.IsVisible = false;
        chart.Plot.Axes.SetLimits(0, 1.11 * right, 0.4 - rows.Count, 0.6);
        return chart;
    }

    public static Chart? Stacked(
        string title,
        string across,
        IEnumerable<(string Label, IReadOnlyList<PhaseFigures> Phases)> any
    )
    {
        var bands = any.Where(band => band.Phases.Any(phase => phase.OwnMs > 0)).ToList();
        if (bands.Count == 0)
            return null;
        var chart = new Chart(title, across, "Mean time (s)")
        {
            Caption = "Where phases overlap, the time is the inner one's, so each bar adds up to the logon.",
        };
        return chart.Stack(
            [.. bands.Select(band => band.Label)],
            from name in bands
                .SelectMany(band => band.Phases)
                .Where(phase => phase.OwnMs > 0)
                .Select(phase => phase.Name)
                .Distinct()
                .OrderBy(PhaseNames.Place)
            select (
                PhaseNames.Label(name),
                ToneOf(name),
                bands
                    .Select(band => band.Phases.Where(phase => phase.Name == name).Sum(phase => phase.OwnMs) / 1000)
                    .ToArray()
            )
        );
    }

    private static Color ToneOf(string phase) => Tones.GetValueOrDefault(phase, Color.FromHex("#d1d5db"));
}
