using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Sizing;
using Harness.Reporting.Data;
using Harness.Reporting.Html;

namespace Harness.Reporting;

public enum ChartFormat
{
    Png,
    Svg,
}

public sealed class Report
{
    public const string FileName = "report.html";

    private readonly Page _page;
    private readonly object _summary;

    private Report(Page page, object summary)
    {
        (_page, _summary) = (page, summary);
        // On the chart itself, because charts get pasted into other documents.
        foreach (var chart in page.Charts().Where(_ => page.Simulated))
            chart.MarkSimulated();
    }

    public static Report Of(RunResult result) => new(RunPage.Of(result), result);

    /// <summary>The user-density report, or for other tools' exports alone the monitoring report.</summary>
    public static Report Of(Comparison comparison, SizingPlan plan) =>
        new(
            comparison.Study.Configurations.All(each => each.Imports is not null)
                ? ImportPage.Of(comparison)
                : DensityPage.Of(comparison, plan),
            comparison
        );

    /// <param name="soFar">Null before the first run.</param>
    public static string Live(string name, RunResult? soFar) => LivePage.Of(name, soFar).Render();

    public string Html() => _page.Render();

    /// <summary>Writes the files that stand beside a run or an experiment, and can be made again from it.</summary>
    /// <returns>The report's path.</returns>
    public string WriteInto(string folder)
    {
        File.WriteAllText(Path.Combine(folder, "summary.json"), Json.Of(_summary) + "\n");
        File.WriteAllText(Path.Combine(folder, FileName), Html());
        return Path.Combine(folder, FileName);
    }

    /// <returns>The files that were written.</returns>
    public IReadOnlyList<string> SaveCharts(string folder, ChartFormat format)
    {
        Directory.CreateDirectory(folder);
        var files = new List<string>();
        foreach (var chart in _page.Charts())
        {
            var words = string.Concat(
                    chart
                        .Title.Take(60)
                        .Select(letter => char.IsLetterOrDigit(letter) ? char.ToLowerInvariant(letter) : ' ')
                )
                .Split(' ', StringSplitOptions.RemoveEmptyEntries);
            files.Add(
                Path.Combine(
                    folder,
                    $"{files.Count + 1:00}-{string.Join('-', words)}.{format.ToString().ToLowerInvariant()}"
                )
            );
            if (format == ChartFormat.Png)
                File.WriteAllBytes(files[^1], chart.Png());
            else
                File.WriteAllText(files[^1], chart.Svg());
        }
        return files;
    }
}
