using System.Text.RegularExpressions;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Benchmarks;

/// <summary>The scores among the names and values of one run of PerformanceTest.</summary>
internal sealed partial class PassMarkScores
{
    private readonly List<Reading> _readings = [];
    private readonly List<string> _unread = [];
    private readonly ExportFile _file;

    public PassMarkScores(ExportFile file, List<(string Name, string Value)> pairs)
    {
        _file = file;
        var scores = pairs
            .Select(pair => (Label: LabelOf(pair.Name.Trim()), Text: Percentile().Replace(pair.Value, "").Trim()))
            .Where(score => score.Label is not null)
            .ToList();
        var numbers = new FileNumbers(file, scores.Select(score => score.Text));
        foreach (var (label, text) in scores)
            Add(label!, text, numbers.Read(text));
    }

    public Finding? Unread =>
        _unread.Count == 0
            ? null
            : Finding.Warning(
                "bad-cells",
                $"{_file.Path}: these scores are not numbers, and did not count: {NameList.Of(_unread)}.",
                "Export the results again."
            );

    public ImportedTest ToTest(string name) =>
        new(name) { Readings = _readings, LeftOut = _readings.Count == 0 ? "it has no scores" : null };

    private void Add(string label, string text, double? value)
    {
        // A test that was not run has one of these.
        if (value == 0 || text is "" or "N/A" or "NA" or "-")
            return;
        if (value is null)
        {
            _unread.Add(label);
            return;
        }

        var name = GivenFigure.Metric(label).Replace("passmark_", "", StringComparison.Ordinal);
        var metric = $"{Import.PassMark}.{name}";
        if (_readings.Exists(reading => reading.Figure.Metric == metric))
            throw _file.Problem($"'{label}' is there twice. Export one run to a file, with no baselines loaded.");

        var better = name.Contains("latency", StringComparison.Ordinal) ? Direction.Lower : Direction.Higher;
        _readings.Add(new Reading(new Figure(metric, label, "", better), value.Value));
    }

    private static string? LabelOf(string name)
    {
        if (name == "SUMM_CPU")
            return "CPU Mark";
        if (name == "SUMM_ME")
            return "Memory Mark";

        var score = Score().Match(name);
        return score.Success ? score.Groups["label"].Value.Trim() : null;
    }

    [GeneratedRegex(
        @"^(?<label>(m_)?(CPU|ME)_\w+)$|"
            + @"^(?<label>[^(]+)\(.*(?i:/ ?Sec|Composite average|lower is better|Megabytes).*\)$"
    )]
    private static partial Regex Score();

    /// <summary>Its rank among all computers follows a score.</summary>
    [GeneratedRegex(@"\([0-9.,]+ ?%\)")]
    private static partial Regex Percentile();
}
