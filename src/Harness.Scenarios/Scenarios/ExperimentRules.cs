using Harness.Analysis;
using Harness.Analysis.Runs;

namespace Harness.Control.Scenarios;

/// <summary>
/// Mistakes that would leave an experiment without a verdict, which would otherwise show only in the morning.
/// </summary>
internal static class ExperimentRules
{
    /// <param name="all">The experiment's configurations, the reference first.</param>
    public static IEnumerable<(string Path, string Message)> Check(Variant variant, IReadOnlyList<Variant> all)
    {
        var reference = all[0];
        var isDwell = variant.Scenario.Test == TestKind.Dwell;
        if (isDwell != (reference.Scenario.Test == TestKind.Dwell))
        {
            yield return (
                "test",
                $"only one of {reference.Name} and {variant.Name} is a dwell, "
                    + "and a dwell is compared only with dwells. Give every configuration the same test."
            );
        }

        if (variant.Scenario.RepeatsAutomatically != reference.Scenario.RepeatsAutomatically)
        {
            yield return (
                "repeats",
                $"only one of {reference.Name} and {variant.Name} has repeats: auto, "
                    + "which holds for a whole experiment. Take repeats out of the configurations."
            );
        }
        else if (variant.Scenario.RepeatsAutomatically)
        {
            foreach (var problem in OfAutomatic(variant.Scenario, all.Count).Concat(OfSharedKeys(variant, reference)))
                yield return problem;
        }
    }

    private static IEnumerable<(string Path, string Message)> OfAutomatic(Scenario scenario, int configurations)
    {
        if (configurations < 2)
        {
            yield return (
                "repeats",
                "repeats: auto runs until a comparison is settled, so it needs two or more configurations. "
                    + "Add them, or give a number of repeats."
            );
        }
        else if (scenario.Experiment.Within is null)
        {
            yield return ("repeats", "repeats: auto needs the time that it may take. Add experiment: { within: 12h }.");
        }

        if (scenario.Test is TestKind.Steady or TestKind.Storm)
        {
            yield return (
                "repeats",
                $"repeats: auto compares capacities, and a {Say.Word(scenario.Test)} test finds none. "
                    + "Use test: dwell or ramp, or give a number of repeats."
            );
        }
    }

    private static IEnumerable<(string Path, string Message)> OfSharedKeys(Variant variant, Variant reference)
    {
        (string Path, Func<Scenario, object?> Read)[] shared =
        [
            ("experiment.within", scenario => scenario.Experiment.Within),
            ("experiment.margin", scenario => scenario.Experiment.Margin),
            ("physical_hosts", scenario => scenario.PhysicalHosts ?? 1),
            ("probe.scale", scenario => scenario.Probe.Scale),
            ("probe.version", scenario => scenario.Probe.Version),
        ];
        foreach (var (path, read) in shared)
        {
            if (Equals(read(variant.Scenario), read(reference.Scenario)))
                continue;
            yield return (
                path,
                $"with repeats: auto, {path} must be the same in every configuration, "
                    + $"and it differs between {reference.Name} and {variant.Name}."
            );
        }
    }
}
