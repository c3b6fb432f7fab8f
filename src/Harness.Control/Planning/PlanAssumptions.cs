using Harness.Analysis;
using Harness.Analysis.Planning;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;

namespace Harness.Control.Planning;

/// <summary>Where each figure of a plan comes from, and how to give a better one.</summary>
internal static class PlanAssumptions
{
    public static IEnumerable<string> Of(Proposal proposal, List<Scenario> scenarios, PlanOptions options)
    {
        var schedule = proposal.Schedule;
        yield return Spread(proposal.Design.Spread, scenarios[0], options);
        yield return scenarios.Count == 1
            ? "The scenario has one configuration. It is compared with a second one that takes as long."
            : $"A round has one run of each of the {scenarios.Count} configurations.";
        yield return proposal.Test == TestKind.Dwell
            ? $"A dwell takes {Time(schedule.Run)}, when its guess is good."
            : $"A ramp takes {Time(schedule.Run)} with its hold. One that stops past saturation is shorter.";

        var source = Source(scenarios, options);
        yield return $"The logoff, the reset and the baseline take {Time(schedule.Between)} for each run{source}";
        if (schedule.QuickRamp is { } ramp)
            yield return $"There is no dwell.guess, so a ramp of up to {Time(ramp)} comes first.";
        if (schedule.Restore > TimeSpan.Zero)
            yield return $"The restore at the end takes {Time(schedule.Restore)}.";
        yield return "No run has to be made again.";
    }

    private static string Spread(double spread, Scenario scenario, PlanOptions options)
    {
        var claim = $"Runs of one configuration spread by {Say.Share(spread)} (standard deviation)";
        if (options is { Spread: { } measured, SpreadRuns: { } runs })
        {
            var factor = SpreadAllowance.Factor(runs);
            return $"{claim}: your {Say.Share(measured)} times {factor:0.00}, because it rests on only {runs} runs.";
        }

        if (options.Spread is not null)
            return $"{claim}, as given. If that rests on a few runs, give their number with --spread-runs.";
        if (scenario.Sizing.Spread is not null)
            return $"{claim}, as sizing.spread says.";
        return $"{claim}. That comes from simulation, not from your host. Give your own with --spread.";
    }

    private static string Source(List<Scenario> scenarios, PlanOptions options)
    {
        if (options.Between is not null)
            return ", as given.";

        var reset = scenarios.Max(RunLength.Reset);
        if (reset == TimeSpan.Zero)
            return ", since the scenario has no reset. Give another time with --between.";
        if (scenarios.TrueForAll(scenario => scenario.IsSimulated))
            return ", from model.reset.";
        return $", with a guess of {Time(reset)} for the reset. Time yours, and give the sum with --between.";
    }

    private static string Time(TimeSpan time) => time == TimeSpan.Zero ? "no time" : Say.Time(time.TotalMilliseconds);
}
