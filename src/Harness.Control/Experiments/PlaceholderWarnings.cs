using Harness.Analysis.Findings;
using Harness.Control.Inputs;
using Harness.Control.Scenarios;

namespace Harness.Control.Experiments;

/// <summary>The warnings about placeholders in hooks and workloads that nothing will fill in.</summary>
internal static class PlaceholderWarnings
{
    public static List<Finding> Of(IReadOnlyList<Variant> variants)
    {
        var workloads = variants.SelectMany(variant => variant.Scenario.Workloads);
        Finding?[] warnings = [HookRules.UnknownPlaceholders(variants), PlaceholderRules.Warning(workloads)];
        return [.. warnings.OfType<Finding>()];
    }

    /// <returns>The warnings that it showed.</returns>
    public static List<Finding> Show(IReadOnlyList<Variant> variants, Action<string> say)
    {
        var warnings = Of(variants);
        foreach (var warning in warnings)
            say(WarningLine.Of(warning));
        return warnings;
    }
}
