using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;

namespace Harness.Control.Studies;

/// <summary>
/// The runs of one configuration from several sources. A run that is given twice would count as two that agree.
/// </summary>
internal sealed class JoinedRuns
{
    /// <summary>Two runs do not agree in this many figures by chance.</summary>
    private const int FiguresBeyondChance = 3;

    private readonly List<Source> _sources = [];
    private readonly List<Replicate> _runs = [];

    public IReadOnlyList<Replicate> Runs => _runs;

    public List<Finding> Notes { get; } = [];

    /// <param name="name">The name of the file or the experiment.</param>
    public void Add(string name, IReadOnlyList<Replicate> runs)
    {
        var source = new Source(name, runs);
        var repeated = _sources.SelectMany(earlier => RepeatedRows(earlier, source)).ToList();
        foreach (var run in runs)
        {
            var original = run.Result is null
                ? repeated.Find(each => ReferenceEquals(each.Row, run))?.Of
                : SameRecording(run);
            var leftOut = run.LeftOut ?? (original is null ? null : $"it holds the same data as {original}");
            _runs.Add(run with { Name = DistinctName(run, name), LeftOut = leftOut });
        }
        _sources.Add(source);
    }

    private static bool Agree(Replicate one, Replicate other)
    {
        var isOtherDay = one.Date is { } date && other.Date is { } otherDate && date.Date != otherDate.Date;
        var isOtherTool = one.Tool is not null && other.Tool is not null && one.Tool != other.Tool;
        return !isOtherDay && !isOtherTool && FiguresOf(one).SetEquals(FiguresOf(other));
    }

    private static HashSet<(string, double, bool)> FiguresOf(Replicate row) =>
        [.. row.Given.Select(reading => (reading.Figure.Metric, reading.Value, reading.LowerBound))];

    private static bool IsBeyondChance(Replicate one, Replicate other) =>
        one.Given.Count >= FiguresBeyondChance || (one.Date is not null && other.Date is not null);

    private string? SameRecording(Replicate run) =>
        _runs.Find(earlier => earlier.LeftOut is null && earlier.Result?.HasSameDataAs(run.Result!) == true)?.Name;

    /// <summary>Every file numbers its runs from 1.</summary>
    private string DistinctName(Replicate run, string source)
    {
        var isRow = run is { Result: null, Given.Count: > 0 };
        return isRow && _runs.Exists(earlier => earlier.Name == run.Name) ? $"{run.Name} ({source})" : run.Name;
    }

    /// <summary>
    /// Capacities are small whole numbers, so two runs with one name often agree by chance. A file repeats another when
    /// all the runs that they both name agree.
    /// </summary>
    private List<Repeat> RepeatedRows(Source earlier, Source later)
    {
        var namesakes = earlier
            .Rows.Join(later.Rows, row => row.Name, row => row.Name, (first, second) => (First: first, Second: second))
            .ToList();
        var agreeing = namesakes.FindAll(pair => Agree(pair.First, pair.Second));
        var hasEvidence = agreeing.Sum(pair => pair.First.Given.Count) > 1 || earlier.Rows.Count == later.Rows.Count;
        var isCopy = agreeing.Count == namesakes.Count && hasEvidence;
        var repeats = agreeing.FindAll(pair => isCopy || IsBeyondChance(pair.First, pair.Second));

        var unclear = agreeing.Except(repeats).Select(pair => pair.First.Name).ToList();
        if (unclear.Count > 1 && 2 * agreeing.Count > namesakes.Count)
            Notes.Add(MaybeRepeated(earlier, later, unclear));
        return repeats.ConvertAll(pair => new Repeat(pair.Second, $"{pair.First.Name} in {earlier.Name}"));
    }

    private static Finding MaybeRepeated(Source earlier, Source later, List<string> runs) =>
        Finding.Warning(
            "repeated-runs",
            $"{Say.Count(runs.Count, "run")} of {later.Name} have the same names and figures in {earlier.Name}: "
                + $"{string.Join(", ", runs)}. "
                + "Others differ, so all were counted. If these are the same runs, the intervals are too narrow.",
            "Keep each run in one file only, or tell them apart in a column 'date'."
        );

    private sealed record Source(string Name, IReadOnlyList<Replicate> Runs)
    {
        /// <summary>The rows of a results CSV that count.</summary>
        public List<Replicate> Rows { get; } = [.. Runs.Where(run => run is { Result: null, LeftOut: null })];
    }

    /// <param name="Of">The earlier run, in words.</param>
    private sealed record Repeat(Replicate Row, string Of);
}
