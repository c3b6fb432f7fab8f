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

    /// <summary>The timers that the agent adds by itself have names that start like this.</summary>
    private static readonly string[] OwnTimers = ["probe.", "browser.", "dialog.", Shell.Timer, KeyToFrame.Timer];

    public static IEnumerable<(string Path, string Message)> Check(Scenario scenario) =>
        [.. OfLoad(scenario), .. OfTimers(scenario), .. OfCounters(scenario.Gates)];

    private static IEnumerable<(string Path, string Message)> OfLoad(Scenario scenario)
    {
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
                $"a {Say.Word(scenario.Test)} test of {ramp.Sessions} sessions needs as many desktops, and the pool has {scenario.Desktops}."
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
            if (isKnown || scenario.IsSimulated)
                continue;
            var hint = named.Count == 0 ? "A step with a name is a timer." : Mistakes.Suggest(name, named);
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
                var nearest = Mistakes.Nearest(name, [.. GatedCounter.All.Select(each => each.Name)]);
                var hint = nearest is null
                    ? "Names are like cpu.utilization, physical.memory.utilization and vm.cpu.ready."
                    : $"Did you mean '{nearest}'?";
                yield return (path, $"'{name}' is no counter. {hint}");
            }
            else if (counter.IsPercentage && limit > 1)
            {
                yield return (path, $"{path} is a share. For {limit}%, write {limit / 100} or {limit}%.");
            }
        }
    }
}
