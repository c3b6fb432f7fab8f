using System.CommandLine;
using Harness.Analysis;
using Harness.Cli.Options;
using Harness.Control.Checking;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class WarmUpCommand
{
    private const int DefaultAtOnce = 3;

    public static Command Create()
    {
        var path = SharedOptions.Scenario();
        var set = SharedOptions.Set();
        var logOffLeftovers = SharedOptions.LogOffLeftovers();
        var atOnce = NumberOption.Create(
            "--at-once",
            "How many accounts are logged on at a time. The default is 3.",
            1,
            1000,
            whole: true
        );
        return new Command("warm-up", "Log each account on and off once, so that first logons do not spoil a run.")
        {
            path,
            set,
            atOnce,
            logOffLeftovers,
        }.Does(async parsed =>
        {
            using var signals = new Signals();
            var plan = ScenarioFile.Load(parsed.GetRequiredValue(path), parsed.GetValue(set) ?? []);
            var result = await ProfileWarmUp.RunAsync(
                plan,
                (int)(parsed.GetValue(atOnce) ?? DefaultAtOnce),
                parsed.GetValue(logOffLeftovers),
                Reply.Progress,
                signals.Interruption
            );

            var isComplete = result.Warmed == result.Accounts && result.Problems.Count == 0;
            var summary = $"{result.Warmed} of {Say.Count(result.Accounts, "account")} logged on and off.";
            return new Reply(result, [summary, .. result.Problems], isComplete ? ExitCodes.Done : ExitCodes.RunFailed);
        });
    }
}
