using Harness.Analysis.Findings;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>What else changed beside the thing under test.</summary>
internal static class UnlikeEnvironments
{
    private const int MostNamed = 6;

    /// <summary>Facts that follow from a setting, and so are no second difference when that setting differs.</summary>
    private static readonly (string Setting, string Fact)[] Consequences =
    [
        ("target.cpus", Facts.Cpus),
        ("target.cpus", "client"),
        ("target.client", "client"),
        ("target.connector", "client"),
        ("target.address", Difference.SessionHosts),
        ("vsphere.scheduler", Difference.Physical + Facts.ConfiguredScheduler),
        ("vsphere.scheduler", Difference.Physical + Facts.EffectiveScheduler),
        ("vsphere.scheduler", Difference.Physical + Facts.Cpus),
        ("vsphere.vms", Difference.SessionHosts),
        ("vsphere.vms", Difference.Physical + Facts.Vcpus),
        ("vsphere.vms", Difference.Physical + Facts.VmLayout),
        ("vsphere.powered_vms", Difference.SessionHosts),
        ("vsphere.powered_vms", Difference.Physical + Facts.Vcpus),
        ("vsphere.powered_vms", Difference.Physical + Facts.VmLayout),
        ("vsphere.vcpus", Facts.Cpus),
        ("vsphere.vcpus", Difference.Physical + Facts.Vcpus),
        ("vsphere.vcpus", Difference.Physical + Facts.VmLayout),
        ("vsphere.memory", Facts.MemoryMb),
        ("vsphere.memory", Difference.Physical + Facts.VmLayout),
    ];

    public static Finding? Machines(Comparison comparison)
    {
        var explained = Consequences
            .Where(pair => comparison.Differences.Any(difference => difference.Key == pair.Setting))
            .Select(pair => pair.Fact)
            .ToList();
        if (comparison.Differences.Any(difference => difference.Key == "mitigations"))
        {
            var keys = comparison.Differences.Select(difference => difference.Key);
            explained.AddRange(keys.Where(key => key.StartsWith(Facts.Mitigation, StringComparison.Ordinal)));
        }

        var unexplained = comparison.Differences.Where(difference =>
            difference.Kind == DifferenceKind.Environment && !explained.Contains(difference.Key)
        );
        if (List(unexplained) is not { } facts || IsAllModelled(comparison))
            return null;

        return Finding.Warning(
            "environment-differs",
            $"The machines differ in {facts}.",
            "Unless that is the change under test, its effect is mixed into every ratio."
        );
    }

    /// <summary>Between the configurations of an experiment, settings differ on purpose.</summary>
    public static Finding? Settings(Comparison comparison)
    {
        var between = comparison.Differences.Where(difference => difference.Kind == DifferenceKind.Setting);
        var mayBeUnmeant = comparison is { Study.IsExperiment: false, Configurations.Count: > 1 };
        if (!mayBeUnmeant || List(between) is not { } settings)
            return null;

        return Finding.Info(
            "settings-differ",
            $"The scenarios differ in {settings}.",
            "Check that each of these differences is intended."
        );
    }

    /// <summary>A model is what its settings say, and nothing more.</summary>
    private static bool IsAllModelled(Comparison comparison) =>
        comparison.Study.Configurations.SelectMany(each => each.Results).All(result => result.Simulated);

    private static string? List(IEnumerable<Difference> differences)
    {
        var named = differences.Select(difference => $"{difference.Key} ({difference.DescribeValues()})").ToList();
        return named.Count == 0 ? null : Say.List(named, MostNamed);
    }
}
