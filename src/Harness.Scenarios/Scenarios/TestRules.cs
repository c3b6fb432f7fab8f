using Harness.Analysis;
using Harness.Analysis.Gating;
using Harness.Analysis.Runs;
using Harness.Control.Yaml;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

/// <summary>Mistakes in the kind of test and in its gates, which would otherwise show only hours later.</summary>
internal static class TestRules
{
    private const int MostWindows = 2000;
    private const int LeastResponsesInCount = 20;

    /// <summary>The timers that the agent adds by itself have names that start like this.</summary>
    private static readonly string[] OwnTimers = ["probe.", "browser.", "dialog.", Shell.Timer, KeyToFrame.Timer];

    public static IEnumerable<(string Path, string Message)> Check(Scenario scenario) =>
        [
            .. scenario.Test == TestKind.Dwell ? OfDwell(scenario) : OfOtherTest(scenario),
            .. OfTimers(scenario),
            .. OfCounters(scenario.Gates),
        ];

    private static IEnumerable<(string Path, string Message)> OfDwell(Scenario scenario)
    {
        var dwell = scenario.Dwell ?? new DwellSettings();
        var most = scenario.Ramp.Sessions;
        if (dwell.Guess > most)
            yield return (
                "dwell.guess",
                $"dwell.guess is {dwell.Guess}, and ramp.sessions lets only {most} log on. "
                    + "Raise ramp.sessions to about 30% above the guess."
            );
        else if (dwell.Guess > scenario.Desktops)
            yield return (
                "dwell.guess",
                $"dwell.guess is {dwell.Guess}, and the pool has only {scenario.Desktops} desktops."
            );

        var responses = Math.Floor((dwell.Guess ?? most) * (dwell.Count / scenario.Probe.Every));
        if (responses < LeastResponsesInCount)
            yield return (
                "dwell.count",
                $"the count would have about {Say.Count((long)responses, "response")}, "
                    + $"and it needs {LeastResponsesInCount}. Lengthen dwell.count, or shorten probe.every."
            );

        // Orders and responses travel with the heartbeats.
        var longestHeartbeat = dwell.Settle / 4;
        if (scenario.Controller.Heartbeat > longestHeartbeat && !scenario.IsSimulated)
            yield return (
                "dwell.settle",
                "sessions would get their orders too late for so short a dwell.settle. "
                    + $"Lengthen it, or set controller.heartbeat to {longestHeartbeat.TotalSeconds:0.###}s or less."
            );

        foreach (var problem in OfDwellGates(scenario.Gates, dwell))
            yield return problem;
    }

    private static IEnumerable<(string Path, string Message)> OfDwellGates(Gates gates, DwellSettings dwell)
    {
        if (dwell.Count / gates.Window > MostWindows)
            yield return ("gates.window", $"a count may have up to {MostWindows:#,0} windows. Lengthen gates.window.");
        if (gates.MaxSlowShare is not null)
            yield return (
                "gates.max_slow_share",
                "half of a dwell's responses are meant to be slow. Use gates.max_slow_share with `test: steady`."
            );
        if (gates.MaxDrift is not null)
            yield return (
                "gates.max_drift",
                "a dwell keeps its responses level by changing the load. Use gates.max_drift with `test: steady`."
            );
        if (gates.MaxLogonP95 is not null)
            yield return (
                "gates.max_logon_p95",
                "a dwell's sessions log on at half of the load, so their logons look too fast. "
                    + "Use gates.max_logon_p95 with another kind of test."
            );
        if (gates.AllReadyWithin is not null)
            yield return (
                "gates.all_ready_within",
                "a dwell logs on as many sessions as it needs. Use gates.all_ready_within with `test: storm`."
            );
    }

    private static IEnumerable<(string Path, string Message)> OfOtherTest(Scenario scenario)
    {
        // With a test of its own, a scenario may keep its dwell section, so that --set can switch between the two.
        if (scenario is { Test: null, Dwell: not null })
            yield return ("dwell", "the dwell section needs `test: dwell`. Without that, the test is a ramp.");

        var gates = scenario.Gates;
        var ramp = scenario.Ramp;
        if (ramp.Hold == TimeSpan.Zero && scenario.Test == TestKind.Steady)
            yield return ("ramp.hold", "a steady test needs a ramp.hold, such as 1h.");
        else if (ramp.Hold == TimeSpan.Zero && (gates.MaxSlowShare ?? gates.MaxDrift) is not null)
            yield return (
                "ramp.hold",
                "gates.max_slow_share and gates.max_drift judge the hold, so they need a ramp.hold."
            );

        if (ramp.Hold / gates.Window > MostWindows)
            yield return ("gates.window", $"a hold may have up to {MostWindows:#,0} windows. Lengthen gates.window.");
        if (scenario.Test is TestKind.Steady or TestKind.Storm && ramp.Sessions > scenario.Desktops)
        {
            yield return (
                "ramp.sessions",
                $"a {Say.Word(scenario.Test)} test of {ramp.Sessions} sessions needs as many desktops, "
                    + $"and the pool has {scenario.Desktops}."
            );
        }
    }

    private static IEnumerable<(string Path, string Message)> OfTimers(Scenario scenario)
    {
        var named = scenario
            .Workloads.SelectMany(workload => workload.AllSteps())
            .Select(step => step.Name)
            .OfType<string>()
            .Distinct()
            .ToList();
        foreach (var (name, gate) in scenario.Gates.Timers ?? new Dictionary<string, TimerGate>())
        {
            var path = $"gates.timers.{name}";
            var isKnown = named.Contains(name) || OwnTimers.Any(own => name.StartsWith(own, StringComparison.Ordinal));
            if (gate is { P95: null, MaxFailed: null })
                yield return (path, $"{path} needs p95, max_failed or both.");
            // The model does not run the workload, and a real scenario has to load on it as it is.
            // A script names its timers only as it runs.
            if (isKnown || scenario.IsSimulated || scenario.Workloads.Any(workload => workload.HasScripts()))
                continue;
            var hint = named.Count == 0 ? "A step with a name is a timer." : Suggestions.Hint(name, named);
            yield return (path, $"the workload has no timer '{name}'. {hint}");
        }
    }

    private static IEnumerable<(string Path, string Message)> OfCounters(Gates gates)
    {
        foreach (var (name, limit) in gates.Counters ?? new Dictionary<string, double>())
        {
            var path = $"gates.counters.{name}";
            var counter = GatedCounter.All.FirstOrDefault(each => each.Name == name);
            if (counter is null)
            {
                var nearest = Suggestions.Nearest(name, [.. GatedCounter.All.Select(each => each.Name)]);
                var hint = nearest is null
                    ? "Names are like cpu.utilization, physical.memory.utilization and vm.cpu.ready."
                    : $"Did you mean '{nearest}'?";
                yield return (path, $"'{name}' is not a known counter. {hint}");
            }
            else if (counter.IsPercentage && limit > 1)
            {
                yield return (path, $"{path} is a share. For {limit}%, write {limit / 100} or {limit}%.");
            }
        }
    }
}
