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
        return new Command("try", "Run a workload once on this machine, step by step.") { path, pause }.Does(
            async parsed =>
            {
                using var signals = new Signals();
                void Before(string step)
                {
                    if (!parsed.GetValue(pause))
                        return;
                    Reply.Progress($"Next: {step}. Press Enter.");
                    Task.Run(Console.ReadLine).Wait(signals.Interruption.Stop);
                }

                var steps = await WorkloadTrial.RunAsync(
                    parsed.GetRequiredValue(path),
                    Before,
                    step => Reply.Progress(Line(step)),
                    Reply.Progress,
                    signals.Interruption.Stop
                );
                var counted = steps
                    .Where(step => step.Kind is not (EventKind.GroupTimer or EventKind.Skipped))
                    .ToList();
                var failed = counted.Count(step => step.Outcome != Outcome.Ok);
                return new Reply(
                    new
                    {
                        Failed = failed,
                        Steps = steps.Select(step => new
                        {
                            step.Name,
                            Ms = step.Value,
                            step.Outcome,
                            step.Detail,
                        }),
                    },
                    [$"{counted.Count - failed} passed, {failed} failed"],
                    failed == 0 ? ExitCodes.Done : ExitCodes.RunFailed
                );
            }
        );
    }

    private static string Line(AgentEvent step)
    {
        var outcome = step.Kind == EventKind.Skipped ? "-" : Say.Word(step.Outcome);
        var detail = step.Detail is null ? "" : $": {step.Detail}";
        return $"{outcome, -10}{Say.Time(step.Value), 10}  {step.Name}{detail}";
    }
}
