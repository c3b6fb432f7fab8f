using System.Text.RegularExpressions;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Sizing;
using Harness.Protocol.Files;
using Harness.Reporting.Charts;
using Harness.Reporting.Data;
using Harness.Reporting.Pages;

namespace Harness.Reporting;

public enum ChartFormat
{
    Png,
    Svg,
}

public sealed partial class Report
{
    public const string FileName = "report.html";
    private const int LongestChartTitle = 60;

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
        var summary = FileContent.Of(Path.Combine(folder, "summary.json"), Json.Of(_summary) + "\n");
        var page = FileContent.Of(Path.Combine(folder, FileName), Html());
        WholeFile.WriteAll([summary, page]);
        return page.Path;
    }

    /// <returns>The files that were written.</returns>
    public IReadOnlyList<string> SaveCharts(string folder, ChartFormat format)
    {
        Directory.CreateDirectory(folder);
        var files = _page.Charts().Select((chart, i) => ChartFile(chart, i + 1, folder, format)).ToList();
        WholeFile.WriteAll(files);
        return files.ConvertAll(file => file.Path);
    }

    /// <summary>Files that are named like charts, but are not among those saved. Nothing tells them from a user's own pictures.</summary>
    public static IReadOnlyList<string> OtherCharts(string folder, ChartFormat format, IReadOnlyList<string> saved) =>
        [
            .. Directory
                .GetFiles(folder, $"*.{Extension(format)}")
                .Where(file => ChartName().IsMatch(Path.GetFileName(file)))
                .ExceptBy(saved.Select(Path.GetFileName), Path.GetFileName)
                .Order(),
        ];

    private static FileContent ChartFile(Chart chart, int number, string folder, ChartFormat format)
    {
        var letters = chart
            .Title.Take(LongestChartTitle)
            .Select(letter => char.IsLetterOrDigit(letter) ? char.ToLowerInvariant(letter) : ' ');
        var words = string.Concat(letters).Split(' ', StringSplitOptions.RemoveEmptyEntries);
        var file = Path.Combine(folder, $"{number:00}-{string.Join('-', words)}.{Extension(format)}");
        return format == ChartFormat.Png ? FileContent.Of(file, chart.Png()) : FileContent.Of(file, chart.Svg());
    }

    private static string Extension(ChartFormat format) => format.ToString().ToLowerInvariant();

    [GeneratedRegex("^[0-9]{2,3}-")]
    private static partial Regex ChartName();
}
