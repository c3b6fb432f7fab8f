using System.CommandLine;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Studies;
using Harness.Protocol.Files;
using Harness.Reporting;

namespace Harness.Cli.Commands;

internal static class ReportCommand
{
    public static Command Create()
    {
        var (reading, sizing) = (new ReadingOptions(), new SizingOptions());
        var output = SharedOptions.Out(
            "FILE",
            "The HTML file to write. The default is report.html with the run or the experiment, or else in the current folder."
        );
        var charts = new Option<string>("--charts")
        {
            Description = "Also save each chart into this folder.",
            HelpName = "DIR",
        };
        var format = new Option<string>("--chart-format") { Description = "The default is png." }.AcceptOnlyFromAmong(
            "png",
            "svg"
        );
        return new Command(
            "report",
            "Write one offline HTML file: of one run, or with more runs or a sizing flag the user-density report."
        )
        {
            reading.Paths,
            output,
            charts,
            format,
            reading.HideNames,
        }
            .With([.. reading.ForComparing, .. sizing.All, reading.PhysicalHosts])
            .Does(parsed =>
            {
                var file = parsed.GetValue(output)
                    ?? Path.Combine(StudySource.Home(parsed.GetRequiredValue(reading.Paths)), Report.FileName);
                SharedOptions.RequireReplaceable(file, ".html", ".htm");
                var study = reading.Open(parsed);
                var run = sizing.AnyGiven(parsed) ? null : ReadingOptions.OnlyRun(study);
                var plan = sizing.Plan(parsed, study.Sizing);
                var comparison = run is null ? reading.Compare(parsed, study).SizedFor(plan) : null;
                var report = run is null ? Report.Of(comparison!, plan) : Report.Of(run);

                WholeFile.Write(file, report.Html());
                if (parsed.GetValue(charts) is null && parsed.GetValue(format) is null)
                    return Written(file, [], comparison);

                var folder = parsed.GetValue(charts) ?? Path.Combine(Path.GetDirectoryName(file) ?? "", "charts");
                var chartFormat = parsed.GetValue(format) == "svg" ? ChartFormat.Svg : ChartFormat.Png;
                var saved = report.SaveCharts(folder, chartFormat);
                return Written(file, saved, comparison) with
                {
                    Warnings = WarnOf(Report.OtherCharts(folder, chartFormat, saved)),
                };
            });
    }

    private static Reply Written(string file, IReadOnlyList<string> charts, Comparison? comparison)
    {
        var answer = comparison is null ? [] : ComparisonSummary.Recommendation(comparison);
        var written = charts.Prepend(file).Select(path => $"Wrote {path}");
        var json = new
        {
            Report = file,
            Charts = charts,
            comparison?.Recommended,
        };
        return new Reply(json, answer.Concat(written));
    }

    private static IEnumerable<string> WarnOf(IReadOnlyList<string> otherCharts)
    {
        if (otherCharts.Count > 0)
        {
            yield return $"Beside this report's charts, the folder holds {Say.Count(otherCharts.Count, "picture")} that may be another report's, "
                + $"such as {otherCharts[0]}. Use only the files that were written now, or give --charts an empty folder.";
        }
    }
}
