using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Planning;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Analysis.Stopping;
using Harness.Control.Scenarios;
using Harness.Protocol;

namespace Harness.Control.Planning;

/// <summary>What a plan can settle, and how long it takes. It reads only the scenario.</summary>
public static class ExperimentPlanner
{
    /// <summary>Dwells spread a little less than ramps.</summary>
    private const double UsualDwellSpread = 0.0275;

    public static Outlook Outlook(Plan plan, PlanOptions options)
    {
        if (!FindsCapacity(plan))
        {
            throw new BadInputException(
                "Steady and storm tests look for no capacity, so there is no comparison to plan. "
                    + "Set test: dwell or test: ramp."
            );
        }

        var proposal = Propose(plan, options);
        var withDwells = proposal.Test == TestKind.Ramp ? Propose(WithDwells(plan), options) : null;
        return new Outlook(proposal with { WithDwells = withDwells });
    }

    /// <returns>What <c>plan</c> would print, when the budget is too short; otherwise nothing.</returns>
    public static IReadOnlyList<string> Shortfall(Plan plan)
    {
        if (plan.Variants.Count < 2 || plan.Budget is null || !FindsCapacity(plan))
            return [];

        var outlook = Outlook(plan, new PlanOptions());
        var isShort = plan.IsAutomatic
            ? !outlook.Enough && outlook.Hours > outlook.WithinHours
            : outlook.PlannedHours > outlook.WithinHours;
        return isShort ? outlook.Lines() : [];
    }

    /// <summary>A sentence or two on how many runs an experiment makes, and how long they take.</summary>
    internal static string Duration(Plan plan)
    {
        var scenarios = Scenarios(plan);
        var schedule = ScheduleOf(scenarios, scenarios.Count, between: null);
        var quickRamp = schedule.QuickRamp is null ? "" : ", after one ramp that finds the guess";
        if (Repeats(plan) is not null)
        {
            var runs = plan.Order();
            var total = Expected(runs, withQuickRamp: true);
            return $"{Say.Count(runs.Count, "run")}{quickRamp}. {total}";
        }

        var fit = plan.Budget is { } budget ? schedule.RoundsWithin(budget) : int.MaxValue;
        var rounds = Math.Min(fit, StoppingRule.MostRounds);
        var count = $"Up to {Say.Count(rounds, "round")} of {Say.Count(scenarios.Count, "run")}{quickRamp}";
        return $"{count}, until there is a verdict. {Expected(scenarios, schedule.Hours(rounds))}";
    }

    /// <summary>A sentence on how long these runs take, with the restore.</summary>
    /// <param name="withQuickRamp">Whether the ramp that finds a guess, if one is needed, is still to come.</param>
    internal static string Expected(IReadOnlyList<Variant> runs, bool withQuickRamp = false)
    {
        var scenarios = runs.Select(variant => variant.Scenario).ToList();
        var schedule = ScheduleOf(scenarios, scenarios.Count, between: null);
        if (!withQuickRamp)
            schedule = schedule with { QuickRamp = null };
        return Expected(scenarios, schedule.Hours(rounds: 1));
    }

    private static string Expected(List<Scenario> scenarios, double hours)
    {
        var time = Say.Time(hours * TimeSpan.FromHours(1).TotalMilliseconds);
        if (scenarios.TrueForAll(scenario => scenario.IsSimulated))
            return $"They are simulated. On real hosts they would take up to {time}.";

        var reset = Mean(scenarios, RunLength.Reset);
        var resets = reset > TimeSpan.Zero ? $", if each reset takes {Say.Time(reset.TotalMilliseconds)}" : "";
        return $"Expected duration: up to {time}{resets}. `vdi-harness plan` says what that can settle.";
    }

    private static bool FindsCapacity(Plan plan) =>
        Scenarios(plan).TrueForAll(scenario => scenario.Test is null or TestKind.Ramp or TestKind.Dwell);

    private static Proposal Propose(Plan plan, PlanOptions options)
    {
        var scenarios = Scenarios(plan);
        var first = plan.Scenario;
        var test = first.Test ?? TestKind.Ramp;
        var usualSpread = test == TestKind.Dwell ? UsualDwellSpread : Capacity.UsualSpread;
        var spread = Math.Max(PlanOptions.LeastSpread, options.Spread ?? first.Sizing.Spread ?? usualSpread);
        var allowance = options.SpreadRuns is { } runs ? SpreadAllowance.Factor(runs) : 1;
        var configurations = Math.Max(2, scenarios.Count);
        var repeats = Repeats(plan);
        var isSequential = repeats is null;
        var fixedMargin = first.Experiment.Margin ?? StudyAnalysis.UsualMargin;

        var design = new Design(spread * allowance, options.Detect ?? PlanOptions.UsualLoss)
        {
            Contenders = configurations - 1,
            Margin = isSequential ? plan.Margin : fixedMargin,
            IsSequential = isSequential,
        };
        var proposal = new Proposal(test, design, ScheduleOf(scenarios, configurations, options.Between))
        {
            Repeats = repeats,
            Within = plan.Budget,
        };
        return proposal with { Assumptions = [.. PlanAssumptions.Of(proposal, scenarios, options)] };
    }

    /// <returns>Null when the number of rounds is open.</returns>
    private static int? Repeats(Plan plan)
    {
        if (!plan.IsExperiment || plan.IsAutomatic)
            return null;
        return plan.Order().GroupBy(variant => variant.Name).Min(runs => runs.Count());
    }

    private static Schedule ScheduleOf(List<Scenario> scenarios, int configurations, TimeSpan? between)
    {
        var restore = scenarios.Max(RunLength.Restore);
        var underLoad = Mean(scenarios, RunLength.UnderLoad);
        var betweenRuns = between ?? Mean(scenarios, RunLength.Between);
        return new Schedule(configurations, underLoad, betweenRuns)
        {
            QuickRamp = scenarios.Max(RunLength.QuickRamp),
            Restore = restore > TimeSpan.Zero ? between ?? restore : restore,
        };
    }

    private static Plan WithDwells(Plan plan)
    {
        static Variant Changed(Variant variant) =>
            variant with
            {
                Scenario = variant.Scenario with { Test = TestKind.Dwell },
            };
        return plan with { Variants = [.. plan.Variants.Select(Changed)] };
    }

    private static List<Scenario> Scenarios(Plan plan) => [.. plan.Variants.Select(variant => variant.Scenario)];

    private static TimeSpan Mean(List<Scenario> scenarios, Func<Scenario, TimeSpan> time) =>
        TimeSpan.FromSeconds(scenarios.Average(scenario => time(scenario).TotalSeconds));
}
