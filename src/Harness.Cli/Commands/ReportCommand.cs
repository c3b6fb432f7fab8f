using System.CommandLine;
using Harness.Analysis;
using Harness.Analysis.Farms;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting;

namespace Harness.Cli.Commands;

internal sealed class ReportCommand
{
    private readonly ReadingOptions _reading = new();
    private readonly SizingOptions _sizing = new();
    private readonly FarmOption _farm;

    private readonly Option<string> _output = SharedOptions.Out(
        "FILE",
        "The file to write: .html, .pdf, .docx, or .xlsx for the sizing alone. "
            + "The default is report.html in the folder of the run or the experiment, "
            + "or else in the current folder."
    );

    private readonly Option<string> _brand = new("--brand")
    {
        Description = "A YAML file with a logo, colours, names and your own text.",
        HelpName = "FILE",
    };

    private readonly Option<string> _browser = new("--browser")
    {
        Description = "The Edge, Chrome or Chromium that prints a PDF. The default is the installed one.",
        HelpName = "PATH",
    };

    private readonly Option<string> _charts = new("--charts")
    {
        Description = "Also save each chart into this folder.",
        HelpName = "DIR",
    };

    private readonly Option<string> _chartFormat = new Option<string>("--chart-format")
    {
        Description = "The file format of the saved charts. The default is png.",
    }.AcceptOnlyFromAmong("png", "svg");

    private ReportCommand() => _farm = new FarmOption(_reading, _sizing);

    public static Command Create() => new ReportCommand().Build();

    private Command Build() =>
        new Command(
            "report",
            "Write the report of one run. "
                + "With several runs, a sizing option or --farm, write the user-density report."
        )
        {
            _reading.Paths,
        }
            .With([_output, _farm.File, _brand, _browser, _charts, _chartFormat, _reading.HideNames])
            .With([.. _reading.ForComparing, .. _sizing.All, _reading.PhysicalHosts])
            .Does(RunAsync);

    private async Task<Reply> RunAsync(ParseResult parsed)
    {
        _farm.RequireItOrPaths(parsed);
        var paths = parsed.GetValue(_reading.Paths) ?? [];
        var file = new ReportFile(parsed.GetValue(_output) ?? Path.Combine(StudySource.Home(paths), Report.FileName));
        var brand = parsed.GetValue(_brand) is { } brandFile ? BrandFile.Read(brandFile) : null;
        if (file.IsWorkbook && brand is not null)
            throw new BadInputException("A workbook takes no --brand. Write a .pdf, .docx or .html file for that.");

        // The libraries that draw charts are slow to load, so they load while the runs are read.
        var loading = file.IsWorkbook ? Task.CompletedTask : Task.Run(Report.LoadLibraries);
        Subject subject;
        try
        {
            subject = Read(parsed);
        }
        finally
        {
            await loading;
        }

        var report = brand is null ? subject.Report : subject.Report.With(brand);
        if (file.IsWorkbook)
            file.WriteWorkbook(subject.Farm, subject.Inputs);
        else
            await file.WriteAsync(report, parsed.GetValue(_browser));

        var (charts, chartWarnings) = SaveCharts(parsed, report, file.Path);
        var json = new
        {
            Report = file.Path,
            Charts = charts,
            subject.Recommended,
            subject.Farm?.Hosts,
            subject.Farm?.Cost,
            subject.Farm?.TotalCost,
            subject.Farm?.Sites,
        };
        var written = charts.Prepend(file.Path).Select(path => $"Wrote {path}");
        return new Reply(json, subject.Answer.Concat(written)) { Warnings = subject.Warnings.Concat(chartWarnings) };
    }

    private Subject Read(ParseResult parsed)
    {
        if (_farm.Design(parsed) is { } farm)
        {
            return new Subject(Report.Of(farm), _farm.Inputs(parsed, farm))
            {
                Farm = farm,
                Answer = [FarmSummary.Answer(farm)],
                Warnings = FarmSummary.Warnings(farm),
            };
        }

        var study = _reading.Open(parsed);
        var inputs = StudySource.Paths(parsed.GetRequiredValue(_reading.Paths));
        if (!_sizing.AnyGiven(parsed) && ReadingOptions.OnlyRun(study) is { } result)
        {
            var run = study.Configurations[0].Runs[0];
            var experiment = run.Folder is null ? null : StudySource.ExperimentOf(run.Folder);
            var report = result.Run.Timeline is null ? Report.Of(result) : Report.Of(result, run.Name, experiment);
            return new Subject(report, inputs);
        }

        var plan = _sizing.Plan(parsed, study.Sizing);
        var comparison = _reading.Compare(parsed, study).SizedFor(plan);
        return new Subject(Report.Of(comparison, plan), inputs)
        {
            Farm = FarmDesigner.OfRecommended(comparison),
            Recommended = comparison.Recommended,
            Answer = ComparisonSummary.Recommendation(comparison),
        };
    }

    private (IReadOnlyList<string> Files, string[] Warnings) SaveCharts(ParseResult parsed, Report report, string file)
    {
        if (parsed.GetValue(_charts) is null && parsed.GetValue(_chartFormat) is null)
            return ([], []);
        var folder = parsed.GetValue(_charts) ?? Path.Combine(Path.GetDirectoryName(file) ?? "", "charts");
        var format = parsed.GetValue(_chartFormat) == "svg" ? ChartFormat.Svg : ChartFormat.Png;
        var saved = report.SaveCharts(folder, format);

        var others = Report.OtherCharts(folder, format, saved);
        if (others.Count == 0)
            return (saved, []);

        var first = others[0];
        var warning =
            $"Beside this report's charts, the folder holds {Say.Count(others.Count, "picture")} that may be another "
            + $"report's, such as {first}. Use only the files that were written now, or give --charts an empty folder.";
        return (saved, [warning]);
    }

    /// <summary>What the report is about.</summary>
    /// <param name="Inputs">The files and folders that it was read from.</param>
    private sealed record Subject(Report Report, IEnumerable<string> Inputs)
    {
        public FarmDesign? Farm { get; init; }

        public string? Recommended { get; init; }

        public IEnumerable<string> Answer { get; init; } = [];

        public IEnumerable<string> Warnings { get; init; } = [];
    }
}
