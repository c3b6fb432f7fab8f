using Harness.Control.Inputs;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

/// <summary>Goes through a whole workload, and gives each mistake with the key at which it stands.</summary>
internal sealed class WorkloadRules
{
    public const int MostSteps = 1000;

    private readonly List<(string Path, string Message)> _problems = [];
    private readonly Workload _workload;
    private readonly PlaceholderRules _placeholders;

    private WorkloadRules(Workload workload)
    {
        _workload = workload;
        _placeholders = new PlaceholderRules(workload);
    }

    /// <param name="path">The workload's key in the scenario.</param>
    public static IEnumerable<(string Path, string Message)> Check(Workload workload, string path)
    {
        if (workload.AllSteps().Count() > MostSteps)
            return [($"{path}.steps", $"a workload may have at most {MostSteps} steps.")];
        var rules = new WorkloadRules(workload);
        rules.CheckSettings();
        rules.CheckSteps();
        return rules._problems.Select(problem => ($"{path}.{problem.Path}", problem.Message));
    }

    private static bool AlwaysThinks(IReadOnlyList<Step> steps) => steps.Where(AlwaysRuns).Any(Thinks);

    private static bool AlwaysRuns(Step step) => step is { If: null, Every: null, Optional: false };

    private static bool Thinks(Step step)
    {
        var inner = step.Steps ?? step.Repeat?.Steps ?? [];
        return step.Think is not null
            || AlwaysThinks(inner)
            || step.Choose?.All(branch => AlwaysThinks(branch.Steps)) == true;
    }

    private void Add(string path, IEnumerable<string> messages) =>
        _problems.AddRange(messages.Select(message => (path, message)));

    private void CheckSettings()
    {
        if (!AlwaysThinks(_workload.Steps))
            Add(
                "steps",
                ["the workload needs a think step that every loop reaches. A user who never pauses takes a whole CPU."]
            );
        _problems.AddRange(_placeholders.CheckSecrets());
        var dialogs = _workload.Dismiss ?? [];
        for (var i = 0; i < dialogs.Count; i++)
            Add($"dismiss.{i + 1}", DesktopRules.Check(dialogs[i]));
    }

    private void CheckSteps()
    {
        var remembered = _workload.AllSteps().Select(step => step.Remember?.As).OfType<string>().ToList();
        var afterSetup = CheckList(_workload.Setup, "setup", new StepDependencies(remembered), isInLoop: false);

        var available = afterSetup.Copy();
        var atAnyTime = afterSetup.Copy();
        for (var i = 0; i < _workload.Steps.Count; i++)
        {
            var step = _workload.Steps[i];

            // A session may start at an entry, and then has only what the setup made.
            var before = step.Entry ? afterSetup : available;
            available = CheckStep(step, $"steps.{i + 1}", before, isInLoop: true);
            atAnyTime.Include(available);
        }
        CheckList(_workload.Teardown, "teardown", atAnyTime, isInLoop: false);
    }

    /// <returns>What is available after the steps.</returns>
    private StepDependencies CheckList(IReadOnlyList<Step>? steps, string path, StepDependencies before, bool isInLoop)
    {
        var available = before.Copy();
        for (var i = 0; i < steps?.Count; i++)
        {
            // The first release took an entry in the setup, where it means nothing.
            if (steps[i].Entry && path != "setup")
                Add(
                    $"{path}.{i + 1}",
                    ["an entry must stand in the workload's own list of steps, and not inside another step."]
                );
            available = CheckStep(steps[i], $"{path}.{i + 1}", available, isInLoop);
        }
        return available;
    }

    private StepDependencies CheckStep(Step step, string path, StepDependencies before, bool isInLoop)
    {
        var available = before.Copy();
        Add(path, StepRules.Check(step, _workload));
        Add(path, _placeholders.Check(step));
        Add(path, available.Follow(step));
        if (step.Every is not null && !isInLoop)
            Add(path, ["every counts loops, so it does not go in setup or teardown."]);

        available = CheckList(step.Steps, $"{path}.steps", available, isInLoop);
        available = CheckList(step.Repeat?.Steps, $"{path}.repeat.steps", available, isInLoop);
        for (var i = 0; i < step.Choose?.Count; i++)
            available.Include(CheckList(step.Choose[i].Steps, $"{path}.choose.{i + 1}.steps", before, isInLoop));
        if (!AlwaysRuns(step))
            available.Include(CheckList(step.Else, $"{path}.else", before, isInLoop));
        return available;
    }
}
