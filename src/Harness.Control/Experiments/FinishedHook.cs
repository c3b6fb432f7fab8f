using Harness.Analysis;
using Harness.Analysis.Live;
using Harness.Control.Scenarios;
using Harness.Launching.Processes;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Runs <c>hooks.finished</c>, which tells someone how the run or the experiment ended.</summary>
public sealed class FinishedHook
{
    private const string Outcome = "{outcome}";
    private const string Report = "{report}";

    private readonly Plan _plan;

    /// <exception cref="BadInputException">
    /// The hook could not run. It is better to know that before the test.
    /// </exception>
    public FinishedHook(Plan plan)
    {
        _plan = plan;
        if (plan.Scenario.Hooks.Finished is not { } hook)
            return;

        HookRules.RequirePrograms(plan);
        if (HookRules.PlaceholdersIn(hook).Except([Outcome, Report]).FirstOrDefault() is { } unknown)
            Warning = $"hooks.finished has {unknown}, which is not filled in. It knows {Outcome} and {Report}.";
    }

    /// <summary>A warning about unknown placeholders, to show before the run.</summary>
    public string? Warning { get; }

    /// <param name="say">Gets what it prints.</param>
    /// <returns>Why it failed; null when it did not, or there is none.</returns>
    public async Task<string?> RunAsync(Ending ending, Action<string> say)
    {
        if (_plan.Scenario.Hooks.Finished is not { } hook)
            return null;

        var outcome = Say.Word(ending.Outcome);
        var placeholders = new Dictionary<string, string> { [Outcome] = outcome, [Report] = ending.Report ?? "" };
        var environment = new Dictionary<string, string?>
        {
            ["VDI_HARNESS_OUTCOME"] = outcome,
            ["VDI_HARNESS_REPORT"] = ending.Report ?? "",
            ["VDI_HARNESS_RESULT"] = ending.Result,
            ["VDI_HARNESS_EXIT_CODE"] = $"{ending.ExitCode}",
        };
        foreach (var secret in _plan.Variants.SelectMany(variant => variant.Scenario.SecretVariables))
            environment[secret] = null;

        void PassOn(string line)
        {
            Logs.Hooks.Info($"> {line}");
            say($"    {line}");
        }

        var command = HookCommands.Command(hook, placeholders, _plan.Folder);
        Logs.Hooks.Info($"The finished hook starts in {_plan.Folder}: {string.Join(' ', command)}");
        string? problem;
        try
        {
            var process = new ChildProcess(command, environment, PassOn, folder: _plan.Folder);
            problem = await process.FinishAsync(hook.Timeout);
        }
        catch (RunFailedException error)
        {
            problem = $"did not start: {error.Message}";
        }

        var hookOutcome = problem?.TrimEnd('.') ?? "exited with code 0";
        var sentence = $"The finished hook {hookOutcome}.";
        Logs.Hooks.Info(sentence);
        return problem is null ? null : sentence;
    }
}
