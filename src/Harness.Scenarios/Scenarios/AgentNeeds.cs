using System.Reflection;
using Harness.Control.Inputs;
using Harness.Control.Yaml;
using Harness.Protocol.Messages;
using Harness.Protocol.Settings;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

/// <summary>Which of <see cref="AgentFeatures"/> a scenario asks of its agents.</summary>
internal static class AgentNeeds
{
    /// <param name="Cause">What in the scenario needs it, as the user wrote it.</param>
    public sealed record Need(string Feature, string Cause);

    public static IReadOnlyList<Need> Of(Scenario scenario)
    {
        var needs = scenario.Workloads.SelectMany(Of).Distinct().ToList();
        if (scenario.Probe.Version == 2)
            needs.Add(new(AgentFeatures.Probe2, "'probe.version: 2'"));
        if (NeedsPausing(scenario))
            needs.Add(new(AgentFeatures.Pause, "pausing, which 'test: dwell' needs"));
        return needs;
    }

    public static bool NeedsPausing(Scenario scenario) => scenario.NeedsPausing;

    private static IEnumerable<Need> Of(Workload workload)
    {
        foreach (var need in OfKeys(workload))
            yield return need;
        if (workload.Driver == DesktopDriver.Atspi)
            yield return new(AgentFeatures.LinuxDesktop, "'driver: atspi', which is for Linux");

        if (PlaceholderRules.UsesNumbers(workload))
            yield return new(AgentFeatures.Values, "the number of the session or of the loop");

        var keys = workload.AllSteps().Select(DesktopRules.KeysOf).OfType<string>();
        if (keys.SelectMany(Keyboard.Chords).Any(chord => chord.Contains(Keyboard.WindowsKey)))
            yield return new(AgentFeatures.WindowsKey, "the Windows key");

        var documents = workload.AllSteps().Select(step => step.Document?.File).OfType<string>();
        if (documents.Any(file => file.EndsWith(".pdf", StringComparison.OrdinalIgnoreCase)))
            yield return new(AgentFeatures.PdfDocuments, "a PDF document");
    }

    /// <summary>Goes through every key that is set, at any depth.</summary>
    private static IEnumerable<Need> OfKeys(object settings)
    {
        foreach (var key in Key.Of(settings.GetType()))
        {
            var value = key.Property.GetValue(settings);
            if (value is null or false)
                continue;
            if (key.Property.GetCustomAttribute<NeedsAgentAttribute>() is { } needed)
                yield return new(needed.Feature, $"'{key.Name}'");

            var parts = value as IEnumerable<object> ?? [value];
            foreach (var need in parts.Where(part => !Key.IsScalar(part.GetType())).SelectMany(OfKeys))
                yield return need;
        }
    }
}
