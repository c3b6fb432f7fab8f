using System.Text.RegularExpressions;
using Harness.Analysis.Branding;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Analysis.Results;
using Harness.Analysis.Sizing;
using Harness.Analysis.Trends;
using Harness.Protocol.Files;
using Harness.Reporting.Charts;
using Harness.Reporting.Data;
using Harness.Reporting.Pages;
using Harness.Reporting.Writers;
using Harness.Reporting.Writers.Word;

namespace Harness.Reporting;

public enum ChartFormat
{
    Png,
    Svg,
}

/// <summary>Turns a page into a PDF, with a bookmark for each heading.</summary>
/// <param name="footer">HTML for the foot of each page.</param>
public delegate Task<byte[]> PrintPdf(string html, string footer);

public sealed partial class Report
{
    public const string FileName = "report.html";
    private const int LongestChartTitle = 60;

    private readonly Page _page;
    private readonly object _summary;
    private readonly Theme _theme;

    private Report(Page page, object summary)
        : this(page, summary, Theme.Plain)
    {
        if (!page.Simulated)
            return;

        // The mark goes on the chart itself, because charts get pasted into other documents.
        foreach (var chart in page.Charts())
            chart.MarkSimulated();
    }

    private Report(Page page, object summary, Theme theme)
    {
        _page = page;
        _summary = summary;
        _theme = theme;
    }

    public static Report Of(RunResult result) => new(RunPage.Of(result), result);

    /// <param name="run">The name of its folder.</param>
    /// <param name="experiment">The folder of the experiment that it belongs to, to link to.</param>
    public static Report Of(RunResult result, string run, string? experiment)
    {
        var page = RunPage.Of(result) with
        {
            Title = run == result.Name ? run : $"{result.Name}, run {run}",
            ParentReport = experiment is null ? null : Path.Combine(experiment, FileName),
        };
        return new(page, result);
    }

    /// <summary>The user-density report, or for other tools' exports alone the monitoring report.</summary>
    public static Report Of(Comparison comparison, SizingPlan plan)
    {
        var hasOnlyExports = comparison.Study.Configurations.All(each => each.Imports is not null);
        var page = hasOnlyExports ? ImportPage.Of(comparison) : DensityPage.Of(comparison, plan);
        return new Report(page, comparison);
    }

    public static Report Of(FarmDesign farm) => new(FarmPage.Of(farm), farm);

    public static Report Of(History history) => new(HistoryPage.Of(history), history);

    /// <summary>
    /// Makes a small page and throws it away. Loading and compiling the libraries for that takes a second, which can so
    /// pass while the runs are read.
    /// </summary>
    public static void LoadLibraries()
    {
        var chart = new Chart("Trial", "Across", "Up", wide: false);
        chart.Line("Line", [(0, 0), (1, 1)], series: 0);
        string[] row = ["Trial"];
        var section = new Section("Trial", [new ChartBlock(chart), new Table(row, [row])]);
        var page = new Page("", "", "", "", Simulated: false, Tiles: [], [section]);
        _ = HtmlWriter.ForScreen(Layout.ForScreen(page, Theme.Plain), folder: null);
    }

    /// <param name="soFar">Null before the first run.</param>
    public static string Live(string name, RunResult? soFar) =>
        HtmlWriter.ForScreen(Layout.ForScreen(LivePage.Of(name, soFar), Theme.Plain), folder: null);

    /// <exception cref="Protocol.BadInputException">Its logo is not a PNG or JPEG picture.</exception>
    public Report With(Brand brand) => new(_page, _summary, new Theme(brand));

    public string Html() => Html(folder: null);

    /// <param name="folder">Where the page will lie, so that it can link to the reports of its runs.</param>
    public string Html(string? folder) => HtmlWriter.ForScreen(Layout.ForScreen(_page, _theme), folder);

    public byte[] Word() => WordWriter.Write(Layout.ForDocument(_page, _theme));

    public Task<byte[]> PdfAsync(PrintPdf print) => PdfWriter.WriteAsync(Layout.ForDocument(_page, _theme), print);

    /// <summary>Writes the files that stand beside a run or an experiment, and can be made again from it.</summary>
    /// <returns>The report's path.</returns>
    public string WriteInto(string folder)
    {
        var summary = FileContent.Of(Path.Combine(folder, "summary.json"), Json.Of(_summary) + "\n");
        var page = FileContent.Of(Path.Combine(folder, FileName), Html(folder));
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

    /// <summary>
    /// Files that are named like charts, but are not among those saved. Nothing tells them from a user's own pictures.
    /// </summary>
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
        return format == ChartFormat.Png
            ? FileContent.Of(file, chart.Picture().Png)
            : FileContent.Of(file, chart.Svg());
    }

    private static string Extension(ChartFormat format) => format.ToString().ToLowerInvariant();

    [GeneratedRegex("^[0-9]{2,3}-")]
    private static partial Regex ChartName();
}
