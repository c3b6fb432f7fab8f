using System.CommandLine;
using Harness.Cli.Options;
using Harness.Control.Scenarios;

namespace Harness.Cli.Commands;

internal static class InitCommand
{
    public static Command Create()
    {
        var kind = new Argument<string>("KIND")
        {
            Description = $"The kind of target: {string.Join(", ", Starters.Kinds)}.",
        };
        var output = SharedOptions.Out("FILE", "The scenario to write. The default is KIND.yaml.");
        return new Command("init", "Write a commented scenario, and the files that it refers to.")
        {
            kind,
            output,
        }.Does(parsed =>
        {
            var starter = parsed.GetRequiredValue(kind);
            var files = Starters.Write(starter, parsed.GetValue(output) ?? $"{starter}.yaml");

            var scenario = files[0];
            var written = files.Select(file => $"Wrote {file}");
            var nextStep = $"Edit {scenario}, then: vdi-harness check {scenario}";
            return new Reply(new { Scenario = scenario, Files = files }, [.. written, nextStep]);
        });
    }
}
