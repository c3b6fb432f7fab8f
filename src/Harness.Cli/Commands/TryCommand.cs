using System.CommandLine;
using Harness.Analysis;
using Harness.Control.ThisMachine;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Cli.Commands;

internal static class TryCommand
{
    public static Command Create()
    {
        var path = new Argument<string>("WORKLOAD") { Description = "A workload file." };
        var pause = new Option<bool>("--pause") { Description = "Wait for Enter before each step." };
        var command = new Command("try", "Run a workload once on this machine, step by step.") { path, pause };
        return command.Does(parsed => RunAsync(parsed.GetRequiredValue(path), parsed.GetValue(pause)));
    }

    private static async Task<Reply> RunAsync(string workload, bool pauses)
    {
        using var signals = new Signals();
        var stop = signals.Interruption.Stop;

        void BeforeStep(string step)
        {
            if (!pauses)
                return;
            Reply.Progress($"Next: {step}. Press Enter.");
            Task.Run(Console.ReadLine).Wait(stop);
        }

        void AfterStep(AgentEvent step) => Reply.Progress(Line(step));

        var steps = await WorkloadTrial.RunAsync(workload, BeforeStep, AfterStep, Reply.Progress, stop);
        var counted = steps.Where(step => step.Kind is not (EventKind.GroupTimer or EventKind.Skipped)).ToList();
        var failed = counted.Count(step => step.Outcome != Outcome.Ok);
        var passed = counted.Count - failed;

        var json = new
        {
            Failed = failed,
            Steps = steps.Select(step => new
            {
                step.Name,
                Ms = step.Value,
                step.Outcome,
                step.Detail,
            }),
        };
        var exitCode = failed == 0 ? ExitCodes.Done : ExitCodes.RunFailed;
        return new Reply(json, [$"{passed} passed, {failed} failed"], exitCode);
    }

    private static string Line(AgentEvent step)
    {
        var outcome = step.Kind == EventKind.Skipped ? "-" : Say.Word(step.Outcome);
        var detail = step.Detail is null ? "" : $": {step.Detail}";
        return $"{outcome, -10}{Say.Time(step.Value), 10}  {step.Name}{detail}";
    }
}
