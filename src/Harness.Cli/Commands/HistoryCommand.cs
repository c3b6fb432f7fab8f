using System.CommandLine;
using Harness.Analysis;
using Harness.Analysis.Gating;
using Harness.Analysis.Trends;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting;

namespace Harness.Cli.Commands;

internal sealed class HistoryCommand
{
    private readonly ReadingOptions _reading = new();
    private readonly PipelineOptions _checks = new();
    private readonly Option<string> _output = SharedOptions.Out("FILE", "Also write a report: .html, .pdf or .docx.");

    private readonly Option<string> _accept = new("--accept")
    {
        Description = "Accept the current regressions, and save this note with them. --fail-on then ignores them.",
        HelpName = "NOTE",
    };

    private readonly Option<string> _accepted = new("--accepted")
    {
        Description =
            "The file of accepted regressions. "
            + "The default is accepted.yaml in the folder of runs, or else in the current folder.",
        HelpName = "FILE",
    };

    public static Command Create() => new HistoryCommand().Build();

    private Command Build()
    {
        _reading.Paths.Description =
            "Runs, experiments, folders of them, results CSVs with dates, and other tools' results. "
            + "Put NAME= before a path to follow it as a series of its own.";
        _reading.Reference.Description =
            "Compare the newest result with this one. Give its name, a tag's value, or a date such as 2026-03.";
        _reading.Margin.Description =
            "Do not report a change that is smaller than this share. The default is 0.03 (3%).";
        _reading.Spread.Description =
            "The standard deviation of the capacity between runs, "
            + "used until there are enough results to measure it. The default is 0.03 (3%).";

        return new Command("history", "Follow results over time, and find sudden changes and slow drifts.")
        {
            _reading.Paths,
        }
            .With([_output, _checks.FailOnOption, .. _checks.Files, _accept, _accepted, _reading.HideNames])
            .With(_reading.ForComparing.Except([_reading.Replicates]))
            .Does(RunAsync);
    }

    private async Task<Reply> RunAsync(ParseResult parsed)
    {
        _checks.Begin(parsed);
        var paths = parsed.GetRequiredValue(_reading.Paths);
        var failOn = _checks.FailOn(parsed);
        var file = parsed.GetValue(_output) is { } path ? new ReportFile(path) : null;
        if (file is { IsWorkbook: true })
            throw new BadInputException(
                "A history has no workbook. Give --out a .html, .pdf or .docx file, or use --json."
            );

        var sources = HistorySources.Open(paths, _reading.Options(parsed));
        var acceptedFile = parsed.GetValue(_accepted)
            ?? Path.Combine(HistorySources.Home(paths), AcceptanceFile.UsualName);

        History Judge()
        {
            var name = paths is [var only] ? NameOf(only, sources, parsed) : "History";
            var analysed = HistoryAnalysis.Analyze(name, sources, Options(parsed, acceptedFile));
            return failOn is null ? analysed : analysed with { Checks = HistoryGates.Of(analysed, failOn) };
        }

        var history = Judge();
        var lines = new List<string>();
        if (parsed.GetValue(_accept) is { } note)
        {
            lines.Add(Accept(history, note, acceptedFile));
            history = Judge();
        }

        if (file is not null)
        {
            await file.WriteAsync(Report.Of(history), browser: null);
            lines.Add($"Wrote {file.Path}");
        }

        _checks.Write(parsed, () => ChecksOf(history));
        var reply = HistorySummary.Of(history, lines);
        return failOn is null ? reply : reply.With(history.Checks);
    }

    private string NameOf(string path, List<HistorySource> sources, ParseResult parsed)
    {
        var isFolderOfRuns = HistorySources.Home([path]) == path;
        return isFolderOfRuns && !parsed.GetValue(_reading.HideNames)
            ? new DirectoryInfo(path).Name
            : sources[0].Study.Name;
    }

    private HistoryOptions Options(ParseResult parsed, string acceptedFile)
    {
        var mustExist = parsed.GetValue(_accepted) is not null && parsed.GetValue(_accept) is null;
        var accepted = mustExist || File.Exists(acceptedFile) ? AcceptanceFile.Read(acceptedFile) : [];
        var usual = new HistoryOptions(parsed.GetValue(_reading.Reference), accepted);
        return usual with
        {
            Today = DateTimeOffset.UtcNow,
            Margin = parsed.GetValue(_reading.Margin) ?? usual.Margin,
            Spread = parsed.GetValue(_reading.Spread) ?? usual.Spread,
        };
    }

    private static string Accept(History history, string note, string file)
    {
        var acceptances = HistoryGates.ToAccept(history, history.Checks, note);
        if (acceptances.Count == 0)
            return "There is no open regression, so nothing was accepted.";
        AcceptanceFile.Append(file, acceptances);
        return $"Accepted {Say.List(acceptances.Select(each => each.Metric!), most: 10)}, in {file}";
    }

    private static CheckList ChecksOf(History history)
    {
        var all = history.Checks.UnionBy(HistoryGates.Told(history), check => (check.Group, check.Name));
        return new CheckList(history.Name, history.Answer, history.Simulated, [.. all]);
    }
}
