using System.CommandLine;
using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Cli.Options;
using Harness.Cli.Terminal;
using Harness.Control.Experiments;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Control.Studies;
using Harness.Protocol;
using Harness.Reporting;

namespace Harness.Cli.Commands;

internal static class RunCommand
{
    public static Command Create()
    {
        var (path, set) = (SharedOptions.Scenario(), SharedOptions.Set());
        var output = SharedOptions.Out(
            "DIR",
            "A new or empty folder, or that of an unfinished experiment to resume. The default is runs/NAME-DATE-TIME."
        );
        var only = new Option<string>("--configuration")
        {
            Description = "Make one run of this configuration, in place of the experiment.",
            HelpName = "NAME",
        };
        var logOffLeftovers = SharedOptions.LogOffLeftovers();
        return new Command("run", "Make a run or an experiment, and write its report.")
        {
            path,
            output,
            set,
            only,
            logOffLeftovers,
        }.Does(async parsed =>
        {
            var plan = ScenarioFile.Load(
                parsed.GetRequiredValue(path),
                parsed.GetValue(set) ?? [],
                parsed.GetValue(only)
            );
            var folder = parsed.GetValue(output) ?? FolderNames.ForRun(plan.Name, TimeProvider.System.GetLocalNow());
            using var signals = new Signals();
            await using var live = await LiveServer.StartAsync(plan.Scenario, status =>
                Report.Live(plan.Name, status is null ? null : RunAnalysis.Analyze(status.Run))
            );
            var context = new RunContext(
                TimeProvider.System,
                signals.Interruption,
                Reply.Progress,
                run => ProgressView.WhileAsync(live?.Url, show => run(live is null ? show : show + live.Show)),
                (result, into) => Report.Of(result).WriteInto(into)
            )
            {
                LogOffLeftovers = parsed.GetValue(logOffLeftovers),
            };
            return plan.IsExperiment
                ? await ExperimentAsync(plan, folder, context)
                : await SingleAsync(plan, folder, context);
        });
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

        return result.End == RunEnd.Interrupted ? reply with { ExitCode = ExitCodes.Interrupted } : reply;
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
        var errors = await Experiment.RunAsync(plan, folder, context);
        var study = StudySource.Open([folder], new StudyOptions());
        var comparison = StudyAnalysis.Compare(study with { Notes = [.. errors, .. study.Notes] });
        var failedGates = study
            .Configurations.SelectMany(configuration => configuration.Valid)
            .SelectMany(run =>
                run.Result!.Gates.Where(gate => !gate.Passed).Select(gate => $"{run.Name} {gate.Describe()}")
            )
            .ToList();

        var reply = ComparisonSummary.Of(
            comparison,
            $"Report: {Report.Of(comparison, plan.Scenario.Sizing).WriteInto(folder)}"
        );
        return reply with
        {
            Lines = GateVerdict(study).Concat(reply.Lines),
            Warnings = reply.Warnings.Concat(failedGates),
            ExitCode =
                context.Interruption.Stop.IsCancellationRequested ? ExitCodes.Interrupted
                : reply.ExitCode != ExitCodes.Done || study.Notes.Any(note => note.Id == StudySource.Incomplete)
                    ? ExitCodes.RunFailed
                : failedGates.Count > 0 ? ExitCodes.GateFailed
                : ExitCodes.Done,
        };
    }
}
