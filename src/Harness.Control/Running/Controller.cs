using System.Runtime.InteropServices;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Esxi;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Running;

internal sealed record PlannedRun(Scenario Scenario, string Folder, IReadOnlyList<string> Invocation)
{
    /// <summary>What was noticed before the run began.</summary>
    public IReadOnlyList<Finding> Notes { get; init; } = [];

    public Hypervisor? Hypervisor { get; init; }

    /// <summary>Counts through an experiment.</summary>
    public int Attempt { get; init; }
}

internal static class Controller
{
    /// <summary>Runs one test into a new folder. The folder is made only once the path to the target is known to be clear.</summary>
    /// <returns>After a fault of our own, an invalid run with the finding <see cref="RunTasks.FailureId"/>.</returns>
    /// <exception cref="RunFailedException">The run could not begin, or the disk did not take it.</exception>
    public static async Task<RunResult> RunAsync(PlannedRun planned, RunContext context)
    {
        if (planned.Scenario.IsSimulated)
            return RunAnalysis.Analyze(SimulatedRun.Record(planned, context.Time, context.Interruption.Stop));

        LogStart(planned);
        var recorder = new RunRecorder(planned, context);
        var result = Analyze(await recorder.RecordAsync());
        Logs.Controller.Info($"The result: {result.Answer}");
        if (recorder.DiskFailure is not { } diskFailure)
            return result;

        await new CleanUp(context.Time).TryAsync("writing the report", () => context.Finished(result, planned.Folder));
        throw diskFailure;
    }

    private static void LogStart(PlannedRun planned)
    {
        Logs.Controller.Info(
            $"vdi-harness {Product.Version} on {RuntimeInformation.OSDescription}, {RuntimeInformation.FrameworkDescription}. The command: run {string.Join(' ', planned.Invocation)}"
        );
        Logs.Controller.Info(
            $"Preparing '{planned.Scenario.Name}' for {planned.Folder}: up to {Say.Count(planned.Scenario.Ramp.Sessions, "session")}, with the connector {Say.Word(planned.Scenario.Target.Connector)}."
        );
    }

    /// <summary>A fault that stopped the analysis during the run comes again here, and must not cost the report of its cause.</summary>
    private static RunResult Analyze(Run run)
    {
        try
        {
            return RunAnalysis.Analyze(run);
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "The controller failed while analysing the run.");
            var withoutMeasurements = new Run
            {
                Name = run.Name,
                Started = run.Started,
                Setup = run.Setup,
                Timeline = run.Timeline,
                Notes =
                [
                    .. run.Notes.Append(RunTasks.Describe("analysing the run", error)).DistinctBy(note => note.Id),
                ],
            };
            return RunAnalysis.Analyze(withoutMeasurements);
        }
    }
}
