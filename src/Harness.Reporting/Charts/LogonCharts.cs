using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Logons;
using ScottPlot;

namespace Harness.Reporting.Charts;

/// <summary>A phase has the same colour in every chart.</summary>
internal static class LogonCharts
{
    private const int MostParts = 7;

    private const int TimelineNameLetters = 30;

    /// <summary>
    /// Phases that follow each other are light and dark in turn, so that grey print keeps them apart.
    /// </summary>
    private static readonly Dictionary<string, Color> PhaseColors = new()
    {
        [PhaseNames.Broker] = Chart.Red,
        [PhaseNames.Connection] = Chart.Sky,
        [PhaseNames.CitrixProfile] = Color.FromHex("#7fc8a9"),
        [PhaseNames.FsLogix] = Color.FromHex("#b5cc4f"),
        [PhaseNames.FsLogixOffice] = Color.FromHex("#6b7d1f"),
        [PhaseNames.UserProfile] = Chart.Green,
        [PhaseNames.GroupPolicy] = Color.FromHex("#f5b971"),
        [PhaseNames.Scripts] = Color.FromHex("#8a6d00"),
        [PhaseNames.PreShell] = Color.FromHex("#bf9fdc"),
        [PhaseNames.Shell] = Chart.Blue,
        [PhaseNames.WorkloadReady] = Color.FromHex("#9aa1ad"),
    };

    /// <summary>The median logon, and not a mean, so that its bars are those of something that happened.</summary>
    public static Logon? Typical(IEnumerable<Logon> all)
    {
        var logons = all.Where(each => each is { Phases.Count: > 0, Unfinished: false })
            .OrderBy(each => each.TotalMs)
            .ToList();
        return logons.Count == 0 ? null : logons[logons.Count / 2];
    }

    /// <summary>The charts share one axis, so that their bars can be compared.</summary>
    public static IEnumerable<Chart> Timelines(IReadOnlyList<(string Title, Logon Logon)> logons)
    {
        var longestMs = logons
            .SelectMany(each => SpansOf(each.Logon).Select(span => span.FromMs + span.Ms).Append(each.Logon.TotalMs))
            .DefaultIfEmpty()
            .Max();
        var scale = new SharedScale(longestMs / 1000, TimelineNameLetters);
        return logons.Select(each => Timeline(each.Title, each.Logon, scale));
    }

    /// <summary>The rows of the drill-down's table, with the same values.</summary>
    /// <param name="rows">Each has a time for each of the names.</param>
    public static Chart Phases(IReadOnlyList<string> names, IReadOnlyList<LogonRow> rows)
    {
        var perRow = names.Count + 0.6;
        var chart = new Chart("Mean time of each phase", "Mean time (s)", "", legend: false)
        {
            Height = 70 + (int)(15 * perRow * rows.Count),
            Caption = "The values are those of the table. A name after a dash is part of the phase above it.",
        };
        var bars = new BarRows(chart);
        for (var row = 0; row < rows.Count; row++)
        {
            var first = row * perRow;
            var middle = first + ((names.Count - 1) / 2.0);
            var isPhase = rows[row].Depth == 0;
            bars.Name(middle, isPhase ? rows[row].Name : $"- {rows[row].Name}");
            for (var side = 0; side < names.Count; side++)
            {
                var time = rows[row].Times[side];
                var seconds = (time.Ms ?? 0) / 1000;
                var color = Chart.ColorOf(side).WithAlpha(isPhase ? 1 : 0.5);
                bars.Add(first + side, 0, seconds, color, size: 0.8);
                bars.WriteAfter(first + side, seconds, $"{time.Text} {names[side]}");
            }
        }
        return bars.Finish(perRow * rows.Count);
    }

    /// <summary>The charts share one axis, so that their bars can be compared.</summary>
    public static IEnumerable<Chart> AgainstLoad(IReadOnlyList<(string Title, IReadOnlyList<PhaseBand> Bands)> charts)
    {
        var longestMs = charts
            .SelectMany(chart => chart.Bands)
            .Max(band => (double?)band.Phases.Sum(phase => phase.OwnMs));
        foreach (var (title, allBands) in charts)
        {
            var bands = allBands.Where(band => band.Phases.Any(phase => phase.OwnMs > 0)).ToList();
            if (bands.Count == 0)
                continue;
            string[] labels = [.. bands.Select(band => band.Label)];
            var chart = StackedBars.Of(title, "Active sessions at launch", labels, Layers(bands), longestMs);
            chart.Caption = "Where phases overlap, the time is the inner one's, so each bar adds up to the mean logon.";
            yield return chart;
        }
    }

    private static List<Layer> Layers(List<PhaseBand> bands)
    {
        var names = bands
            .SelectMany(band => band.Phases)
            .Where(phase => phase.OwnMs > 0)
            .Select(phase => phase.Name)
            .Distinct()
            .OrderBy(PhaseNames.Place);
        double[] Times(string name) =>
            [.. bands.Select(band => band.Phases.Where(phase => phase.Name == name).Sum(phase => phase.OwnMs))];
        return [.. names.Select(name => new Layer(PhaseNames.Label(name), ColorOf(name), Times(name)))];
    }

    private static Chart Timeline(string title, Logon logon, SharedScale scale)
    {
        var spans = SpansOf(logon);
        var reading = HasStartTimes(logon)
            ? "Paler bars are parts of the phase above them, and gaps are unattributed time."
            : "Only the durations are known, so the phases are drawn end to end.";
        var chart = new Chart(title, "Seconds into the logon", "", legend: false)
        {
            Height = 70 + (23 * spans.Count),
            Caption =
                $"One logon, that of the median length: {Say.Time(logon.TotalMs)}. The table has means. {reading}",
        };
        var bars = new BarRows(chart);
        for (var row = 0; row < spans.Count; row++)
        {
            var span = spans[row];
            var end = (span.FromMs + span.Ms) / 1000;
            bars.Name(row, span.Label);
            bars.Add(row, span.FromMs / 1000, end, span.Color);
            bars.WriteAfter(row, end, Say.Time(span.Ms));
        }
        return bars.Finish(spans.Count, scale);
    }

    private static bool HasStartTimes(Logon logon) => logon.Phases.Any(phase => phase.StartMs is not null);

    private static List<TimeSpanBar> SpansOf(Logon logon)
    {
        var spans = new List<TimeSpanBar>();
        var nextMs = 0.0;
        foreach (var phase in logon.Phases.Where(phase => phase.StartMs is not null || !HasStartTimes(logon)))
        {
            var label = PhaseNames.Label(phase.Name) + (phase.Background ? " (background)" : "");
            var color = ColorOf(phase.Name);
            spans.Add(new TimeSpanBar(label, phase.StartMs ?? nextMs, phase.Ms, color));
            var parts = phase
                .Parts.Where(part => part.StartMs is not null)
                .OrderByDescending(part => part.Ms)
                .Take(MostParts)
                .OrderBy(part => part.StartMs);
            spans.AddRange(
                parts.Select(part => new TimeSpanBar(part.Name, part.StartMs!.Value, part.Ms, color.WithAlpha(0.55)))
            );
            nextMs += phase.Ms;
        }
        return spans;
    }

    private static Color ColorOf(string phase) => PhaseColors.GetValueOrDefault(phase, Color.FromHex("#d1d5db"));

    private sealed record TimeSpanBar(string Label, double FromMs, double Ms, Color Color);
}

/// <summary>The logons that were launched within a range of load.</summary>
internal sealed record PhaseBand(string Label, IReadOnlyList<PhaseFigures> Phases);

/// <summary>A phase, an extension or an operation.</summary>
/// <param name="Depth">0 for a phase.</param>
/// <param name="Times">One for each configuration.</param>
internal sealed record LogonRow(string Name, int Depth, IReadOnlyList<LogonTime> Times);

/// <param name="Compared">Its comparison with the reference. Null for the reference itself.</param>
internal sealed record LogonTime(double? Ms, string Text, FigureComparison? Compared = null);
