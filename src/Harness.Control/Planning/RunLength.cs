using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;

namespace Harness.Control.Planning;

/// <summary>How long the parts of a run are expected to take, before any has been made.</summary>
internal static class RunLength
{
    /// <summary>For a reset whose length the scenario does not tell. A host's reboot takes about this long.</summary>
    private static readonly TimeSpan UsualReset = TimeSpan.FromMinutes(25);

    /// <summary>One run with its wait for quiet hosts, its baseline and its logoff, and without a reset.</summary>
    public static TimeSpan Of(Scenario scenario) => UnderLoad(scenario) + AroundLoad(scenario);

    /// <summary>From the end of the baseline to the logoff.</summary>
    public static TimeSpan UnderLoad(Scenario scenario) =>
        scenario.Setup().Dwell?.UsualLength ?? scenario.Ramp.Over + scenario.Ramp.Hold;

    /// <summary>The ramp that finds a dwell's guess. Absent when none is needed.</summary>
    public static TimeSpan? QuickRamp(Scenario scenario) =>
        scenario is { Test: TestKind.Dwell, Dwell: null or { Guess: null } } ? UnderLoad(scenario.GuessRamp()) : null;

    /// <summary>The logoff, the reset and the next baseline.</summary>
    public static TimeSpan Between(Scenario scenario) => Reset(scenario) + AroundLoad(scenario);

    public static TimeSpan Reset(Scenario scenario)
    {
        if (scenario.IsSimulated)
            return scenario.Model?.Reset ?? TimeSpan.Zero;

        var hooks = scenario.Hooks;
        return TimeToChange(scenario, hooks.Apply, hooks.Reset);
    }

    /// <summary>
    /// The restore at the end. It counts as long as a reset, which is what an experiment's clock sets aside for it. On
    /// the model, the last reset is the restore.
    /// </summary>
    public static TimeSpan Restore(Scenario scenario)
    {
        if (scenario.IsSimulated)
            return TimeSpan.Zero;

        var reset = Reset(scenario);
        return reset > TimeSpan.Zero ? reset : TimeToChange(scenario, scenario.Hooks.Restore);
    }

    /// <summary>The size and the pace of one run, in a few words.</summary>
    public static string Describe(Scenario scenario)
    {
        var most = $"up to {Say.Count(scenario.Ramp.Sessions, "session")}";
        if (scenario.Test != TestKind.Dwell)
            return $"{most}, one every {Say.Time(scenario.Ramp.Due(2).TotalMilliseconds)}";

        var dwell = $"a dwell of about {Say.Time(Of(scenario).TotalMilliseconds)} with {most}";
        return QuickRamp(scenario) is { } ramp
            ? $"{dwell}, after a ramp of up to {Say.Time(ramp.TotalMilliseconds)} that finds the guess"
            : dwell;
    }

    /// <summary>How long it takes to change the hosts with vSphere, or else with these hooks.</summary>
    private static TimeSpan TimeToChange(Scenario scenario, params Hook?[] hooks)
    {
        if (scenario.Vsphere is { Switches: true } or { Resets: true })
            return UsualReset;

        var timeouts = hooks.OfType<Hook>().Sum(hook => hook.Timeout.TotalSeconds);
        return TimeSpan.FromSeconds(Math.Min(timeouts, UsualReset.TotalSeconds));
    }

    /// <summary>The wait for quiet hosts, the baseline and the logoff.</summary>
    private static TimeSpan AroundLoad(Scenario scenario)
    {
        var probes = scenario.Baseline.Probes == 0 ? 0 : scenario.Baseline.Probes + scenario.Baseline.WarmUp;
        var baseline = probes * (scenario.Baseline.Pause + TimeSpan.FromSeconds(scenario.Probe.Scale));
        if (scenario.IsSimulated)
            return baseline;

        var logoff = 3 * scenario.Controller.Heartbeat;
        return scenario.Experiment.SettleWith(scenario.Target) + baseline + logoff;
    }
}
