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
            var files = Starters.Write(
                parsed.GetRequiredValue(kind),
                parsed.GetValue(output) ?? $"{parsed.GetRequiredValue(kind)}.yaml"
            );
            return new Reply(
                new { Scenario = files[0], Files = files },
                [.. files.Select(file => $"Wrote {file}"), $"Edit {files[0]}, then: vdi-harness check {files[0]}"]
            );
        });
    }
}
