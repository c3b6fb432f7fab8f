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
        var overrides = SharedOptions.Set();
        var logOffLeftovers = SharedOptions.LogOffLeftovers();
        var noLogon = new Option<bool>("--no-logon")
        {
            Description = "Skip the test logon. Use this while the agent is not installed yet.",
        };
        var command = new Command(
            "check",
            "Validate a scenario, connect to its target, then log on and run one probe on each host."
        )
        {
            path,
            overrides,
            noLogon,
            logOffLeftovers,
        };
        return command.Does(async parsed =>
        {
            using var stopSignals = new Signals();
            var plan = ScenarioFile.Load(parsed.GetRequiredValue(path), parsed.GetValue(overrides) ?? []);
            var logsOn = !parsed.GetValue(noLogon);
            var logsOffLeftovers = parsed.GetValue(logOffLeftovers);
            var checks = await Preflight.RunAsync(plan, logsOn, logsOffLeftovers, stopSignals.Interruption);

            var firstFailed = checks.FirstOrDefault(check => !check.Passed);
            var json = new { Passed = firstFailed is null, Checks = checks };
            return new Reply(json, checks.Select(Line), firstFailed?.ExitCode ?? ExitCodes.Done);
        });
    }

    private static string Line(CheckResult check)
    {
        var verdict = check.Passed ? "ok" : "FAILED";
        return $"{verdict, -7}{check.Name, -12}{check.Detail}";
    }
}
