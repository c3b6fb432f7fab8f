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

    /// <summary>Counts the attempts of an experiment. On the model, each gets a seed of its own from this.</summary>
    public int Attempt { get; init; }
}

internal static class Controller
{
    /// <summary>
    /// Runs one test into a new folder. The folder is made only once the path to the target is known to be clear.
    /// </summary>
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
        var system = $"{RuntimeInformation.OSDescription}, {RuntimeInformation.FrameworkDescription}";
        var arguments = string.Join(' ', planned.Invocation);
        Logs.Controller.Info($"vdi-harness {Product.Version} on {system}. The command: run {arguments}");

        var scenario = planned.Scenario;
        var sessions = Say.Count(scenario.Ramp.Sessions, "session");
        var connector = Say.Word(scenario.Target.Connector);
        Logs.Controller.Info(
            $"Preparing '{scenario.Name}' for {planned.Folder}: up to {sessions}, with the connector {connector}."
        );
    }

    /// <summary>
    /// Analyses the run. A fault that stopped the analysis during the run comes again here, and the report must still
    /// be written, to name it.
    /// </summary>
    private static RunResult Analyze(Run run)
    {
        try
        {
            return RunAnalysis.Analyze(run);
        }
        catch (Exception error)
        {
            Logs.Controller.Fault(error, "The controller failed while analysing the run.");
            var failure = RunTasks.Describe("analysing the run", error);
            var withoutMeasurements = new Run
            {
                Name = run.Name,
                Started = run.Started,
                Setup = run.Setup,
                Timeline = run.Timeline,
                Notes = [.. run.Notes.Append(failure).DistinctBy(note => note.Id)],
            };
            return RunAnalysis.Analyze(withoutMeasurements);
        }
    }
}
