using System.CommandLine;
using Harness.Cli.Options;
using Harness.Control.Studies;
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
                var report =
                    ReadingOptions.OnlyRun(study) is { } run && !sizing.AnyGiven(parsed)
                        ? Report.Of(run)
                        : Report.Of(reading.Compare(parsed, study), sizing.Plan(parsed, study.Sizing));

                var html = report.Html();
                new FileInfo(file).Directory?.Create();
                File.WriteAllText(file, html);
                var folder = parsed.GetValue(charts)
                    ?? (
                        parsed.GetValue(format) is null
                            ? null
                            : Path.Combine(Path.GetDirectoryName(file) ?? "", "charts")
                    );
                var saved = folder is null
                    ? []
                    : report.SaveCharts(folder, parsed.GetValue(format) == "svg" ? ChartFormat.Svg : ChartFormat.Png);
                return new Reply(
                    new { Report = file, Charts = saved },
                    saved.Prepend(file).Select(written => $"Wrote {written}")
                );
            });
    }
}
