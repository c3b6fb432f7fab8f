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

internal static class RunCommand
{
    private const string ControllerFailed = "controller-failed";

    public static Command Create()
    {
        var path = SharedOptions.Scenario();
        var set = SharedOptions.Set();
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
        var checks = new CheckOptions();
        return new Command("run", "Make a run or an experiment, and write its report.")
        {
            path,
            output,
            set,
            only,
            logOffLeftovers,
        }
            .With(checks.Files)
            .Does(async parsed =>
            {
                checks.Begin(parsed);
                var plan = ScenarioFile.Load(
                    parsed.GetRequiredValue(path),
                    parsed.GetValue(set) ?? [],
                    parsed.GetValue(only)
                );
                var folder = parsed.GetValue(output)
                    ?? FolderNames.ForRun(plan.Name, TimeProvider.System.GetLocalNow());
                using var signals = new Signals { HandOver = () => RestoreCommand.StartDetached(folder) };
                await using var audience = new RunAudience(plan, folder, list => checks.Write(parsed, () => list));
                return await audience.FollowAsync(signals.Interruption, context =>
                {
                    context = context with { LogOffLeftovers = parsed.GetValue(logOffLeftovers) };
                    return plan.IsExperiment
                        ? ExperimentAsync(plan, folder, context)
                        : SingleAsync(plan, folder, context);
                });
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
        var failedGates = study
            .Configurations.SelectMany(configuration => configuration.Valid)
            .SelectMany(run =>
                run.Result!.Gates.Where(gate => !gate.Passed).Select(gate => $"{run.Name} {gate.Describe()}")
            )
            .ToList();

        var reply = ComparisonSummary.Of(comparison);
        var isIncomplete = study.Notes.Any(note => note.Id == StudySource.Incomplete);
        var exitCode = failedGates.Count > 0 ? ExitCodes.GateFailed : ExitCodes.Done;
        reply = reply with
        {
            Lines = GateVerdict(study).Concat(reply.Lines),
            Warnings = reply.Warnings.Concat(failedGates),
            ExitCode = reply.ExitCode != ExitCodes.Done || isIncomplete ? ExitCodes.RunFailed : exitCode,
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
