using Harness.Control.Scenarios;
using Harness.Launching.Processes;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Runs a plan's hooks in the scenario's folder, and passes on what they print.</summary>
internal sealed class HookRunner(Plan plan, Action<string> say)
{
    /// <summary>A missing restore hook would otherwise show only at the end, with the hosts changed.</summary>
    /// <returns>How many programs there are.</returns>
    public int RequirePrograms()
    {
        var programs = plan
            .Variants.SelectMany(variant => variant.Scenario.Hooks.All().Select(hook => Command(hook, variant)[0]))
            .Distinct()
            .ToList();
        return programs.Find(program => Programs.Find(program) is null) is { } missing
            ? throw new BadInputException(
                $"The hook program '{missing}' was not found, or is not executable. A path is relative to the scenario's folder."
            )
            : programs.Count;
    }

    /// <exception cref="RunFailedException">It failed, or passed its time limit.</exception>
    public async Task RunAsync(string name, Hook? hook, Variant variant, CancellationToken cancel)
    {
        if (hook is null)
            return;
        var environment = new Dictionary<string, string?> { ["VDI_HARNESS_CONFIGURATION"] = variant.Name };
        foreach (var secret in variant.Scenario.SecretVariables)
            environment[secret] = null;
        say($"  {name} {variant.Name}");
        var process = new ChildProcess(
            Command(hook, variant),
            environment,
            line => say($"    {line}"),
            folder: plan.Folder
        );
        if (await process.FinishAsync(hook.Timeout, cancel) is { } problem)
            throw new RunFailedException($"The {name} hook of {variant.Name} {problem.TrimEnd('.')}.");
    }

    private string[] Command(Hook hook, Variant variant)
    {
        string[] command =
        [
            .. hook.Command.Select(argument =>
                argument.Replace("{configuration}", variant.Name, StringComparison.Ordinal)
            ),
        ];
        if (Path.GetFileName(command[0]) != command[0])
            command[0] = Path.Combine(plan.Folder, command[0]);
        return command;
    }
}
