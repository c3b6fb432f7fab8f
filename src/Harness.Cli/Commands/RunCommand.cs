using System.CommandLine;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Experiments;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Control.Studies;
using Harness.Logging;
using Harness.Protocol;
using Harness.Reporting;

namespace Harness.Cli.Commands;

internal sealed class RunCommand
{
    private const string ControllerFailed = "controller-failed";

    private readonly Argument<string> _scenario = SharedOptions.Scenario();
    private readonly Option<string[]> _set = SharedOptions.Set();
    private readonly Option<bool> _logOffLeftovers = SharedOptions.LogOffLeftovers();
    private readonly PipelineOptions _checks = new();

    private readonly Option<string> _output = SharedOptions.Out(
        "DIR",
        "The folder for the results, new or empty. To resume an unfinished experiment, give its folder. "
            + "The default is runs/NAME-DATE-TIME."
    );

    private readonly Option<string> _configuration = new("--configuration")
    {
        Description = "Run only this configuration, once, instead of the whole experiment.",
        HelpName = "NAME",
    };

    public static Command Create() => new RunCommand().Build();

    private Command Build() =>
        new Command("run", "Run a scenario, as one test or as an experiment, and write its report.") { _scenario }
            .With([_output, _set, _configuration, _logOffLeftovers, .. _checks.Files])
            .Does(RunAsync);

    private async Task<Reply> RunAsync(ParseResult parsed)
    {
        _checks.Begin(parsed);
        var file = parsed.GetRequiredValue(_scenario);
        var plan = ScenarioFile.Load(file, parsed.GetValue(_set) ?? [], parsed.GetValue(_configuration));
        var folder = parsed.GetValue(_output) ?? FolderNames.ForRun(plan.Name, TimeProvider.System.GetLocalNow());

        Task<Reply> CarryOutAsync(RunContext context)
        {
            context = context with { LogOffLeftovers = parsed.GetValue(_logOffLeftovers) };
            return plan.IsExperiment ? ExperimentAsync(plan, folder, context) : SingleAsync(plan, folder, context);
        }

        using var signals = new Signals { HandOver = () => RestoreCommand.StartDetached(folder) };
        await using var observers = new RunObservers(plan, folder, list => _checks.Write(parsed, () => list));
        return await observers.FollowAsync(signals.Interruption, CarryOutAsync);
    }

    private static async Task<Reply> SingleAsync(Plan plan, string folder, RunContext context)
    {
        var (result, notRestored) = await SingleRun.RunAsync(plan, folder, context);
        var reply = RunSummary.Of(result, RunSummary.Row("report", Path.Combine(folder, Report.FileName)));
        if (notRestored is not null)
        {
            reply = reply with
            {
                Warnings = reply.Warnings.Append(RunSummary.Describe(notRestored)),
                ExitCode = ExitCodes.RunFailed,
            };
        }

        if (HasFault(result.Findings))
            return WithFault(reply, Logs.ControllerFile) with { ExitCode = ExitCodes.Unexpected };
        return result.End == RunEnd.Interrupted ? reply with { ExitCode = ExitCodes.Interrupted } : reply;
    }

    private static bool HasFault(IEnumerable<Finding> findings) =>
        findings.Any(finding => finding.Id == ControllerFailed);

    private static Reply WithFault(Reply reply, string? log) =>
        reply with
        {
            Warnings = reply.Warnings.Append($"vdi-harness had an unexpected error. {Faults.Remedy(log)}"),
            Log = log,
        };

    private static IEnumerable<string> FailedGates(Study study)
    {
        foreach (var run in study.Configurations.SelectMany(configuration => configuration.Valid))
        {
            foreach (var gate in run.Result!.Gates.Where(gate => !gate.Passed))
                yield return $"{run.Name} {gate.Describe()}";
        }
    }

    private static IEnumerable<string> GateVerdict(Study study)
    {
        var gated = study.Configurations.SelectMany(each => each.Results).Where(run => run.Passed is not null).ToList();
        var failed = gated.Count(run => run.Passed == false);
        if (failed > 0)
            yield return $"FAILED a gate in {failed} of {Say.Count(gated.Count, "run")}.";
        else if (gated.Count > 0)
            yield return $"PASSED every gate in {Say.Count(gated.Count, "run")}.";
    }

    private static async Task<Reply> ExperimentAsync(Plan plan, string folder, RunContext context)
    {
        string? faultLog = null;
        void NoteFault(RunResult result, string _)
        {
            if (HasFault(result.Findings))
                faultLog = Logs.ControllerFile;
        }

        var errors = await Experiment.RunAsync(plan, folder, context with { Finished = NoteFault + context.Finished });
        if (HasFault(errors))
            faultLog = Logs.ControllerFile;

        var reply = ReportExperiment(plan, folder, errors);
        if (context.Interruption.Stop.IsCancellationRequested)
            reply = reply with { ExitCode = ExitCodes.Interrupted };
        if (faultLog is null)
            return reply;
        // A fault that a retry has made good does not fail the experiment.
        var exitCode = reply.ExitCode == ExitCodes.RunFailed ? ExitCodes.Unexpected : reply.ExitCode;
        return WithFault(reply, faultLog) with { ExitCode = exitCode };
    }

    private static Reply ReportExperiment(Plan plan, string folder, IReadOnlyList<Finding> errors)
    {
        var study = StudySource.Open([folder], new StudyOptions());
        var comparison = StudyAnalysis.Compare(study with { Notes = [.. errors, .. study.Notes] });
        var failedGates = FailedGates(study).ToList();

        var reply = ComparisonSummary.Of(comparison);
        var isIncomplete = study.Notes.Any(note => note.Id == StudySource.Incomplete);
        var exitCode = ExitCodes.Done;
        if (reply.ExitCode != ExitCodes.Done || isIncomplete)
            exitCode = ExitCodes.RunFailed;
        else if (failedGates.Count > 0)
            exitCode = ExitCodes.GateFailed;

        reply = reply with
        {
            Lines = GateVerdict(study).Concat(reply.Lines),
            Warnings = reply.Warnings.Concat(failedGates),
            ExitCode = exitCode,
        };

        try
        {
            var report = Report.Of(comparison, plan.Scenario.Sizing).WriteInto(folder);
            RunReports.WriteMissing(folder);
            return reply with { Lines = reply.Lines.Append($"Report: {report}") };
        }
        catch (IOException error)
        {
            // The reply is kept, since it may say that the hosts were not restored.
            var problem = $"{error.Message} Then run the experiment again with --out on the same folder.";
            return reply with { Warnings = reply.Warnings.Append(problem), ExitCode = ExitCodes.RunFailed };
        }
    }
}
