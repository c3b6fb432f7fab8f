using System.CommandLine;
using Harness.Cli.Options;
using Harness.Control.Checking;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Cli.Commands;

internal static class CheckCommand
{
    public static Command Create()
    {
        var path = SharedOptions.Scenario();
        var set = SharedOptions.Set();
        var logOffLeftovers = SharedOptions.LogOffLeftovers();
        var noLogon = new Option<bool>("--no-logon")
        {
            Description = "Skip the test logon. Use this while the agent is not installed yet.",
        };
        return new Command(
            "check",
            "Validate a scenario, then test the path to its target, up to a real session and one probe on each host."
        )
        {
            path,
            set,
            noLogon,
            logOffLeftovers,
        }.Does(async parsed =>
        {
            using var signals = new Signals();
            var plan = ScenarioFile.Load(parsed.GetRequiredValue(path), parsed.GetValue(set) ?? []);
            var logsOn = !parsed.GetValue(noLogon);
            var checks = await Preflight.RunAsync(plan, logsOn, parsed.GetValue(logOffLeftovers), signals.Interruption);

            var lines = checks.Select(check =>
            {
                var verdict = check.Passed ? "ok" : "FAILED";
                return $"{verdict, -7}{check.Name, -12}{check.Detail}";
            });
            var firstFailed = checks.FirstOrDefault(check => !check.Passed);
            var json = new { Passed = firstFailed is null, Checks = checks };
            return new Reply(json, lines, firstFailed?.ExitCode ?? ExitCodes.Done);
        });
    }
}
