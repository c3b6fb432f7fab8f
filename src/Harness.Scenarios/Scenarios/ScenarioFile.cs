using Harness.Analysis.Runs;
using Harness.Control.Scripts;
using Harness.Control.Yaml;
using Harness.Protocol;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scenarios;

public static class ScenarioFile
{
    private const string Configurations = "configurations";
    private const int MostConfigurations = 50;
    private const int LongestConfigurationName = 64;

    /// <summary>
    /// Merges the file, its overrides and each configuration first and checks the result, so all get the same messages.
    /// </summary>
    /// <param name="overrides">
    /// Each is KEY=VALUE. They change the scenario, and a configuration's own keys still win.
    /// </param>
    /// <param name="only">A configuration to run once, on its own. The overrides then win over its keys.</param>
    public static Plan Load(string path, IReadOnlyList<string> overrides, string? only = null)
    {
        var errors = new SettingErrors();
        var file = NodeReader.ReadFile(path, errors);
        if (file is null)
            errors.ThrowIfAny();
        Node Overridden(Node node) => overrides.Aggregate(node, (changed, text) => Override(changed, text, errors));

        var root = Overridden(file!);
        var name = NameIn(root) ?? Path.GetFileNameWithoutExtension(path);
        var listed = ConfigurationsIn(root, errors);
        var configurations = listed ?? [(name, root)];

        var all = new List<Variant>();
        var binders = new List<Binder>();
        foreach (var (configuration, node) in configurations)
        {
            var binder = new Binder(errors);
            var scenario = Bind(configuration == only ? Overridden(node) : node, binder, errors);
            var scenarioName = listed is null ? name : $"{name}: {configuration}";
            all.Add(new Variant(configuration, scenario with { Name = scenarioName }));
            binders.Add(binder);
        }

        // Configurations are set side by side only once each is sound, since a mistake leaves a default in its place.
        errors.ThrowIfAny();
        if (only is null)
            CheckTogether(all, binders);
        errors.ThrowIfAny();

        var variants = all.FindAll(variant => only is null || variant.Name == only);
        if (variants.Count == 0)
        {
            var hint = Suggestions.Hint(only!, all.ConvertAll(variant => variant.Name));
            throw new BadInputException($"{path} has no configuration '{only}'. {hint}");
        }

        var fullPath = Path.GetFullPath(path);
        var hasSeveralRuns = listed is not null || variants[0].Scenario.Repeats > 1;
        var isExperiment = only is null && hasSeveralRuns;
        var invocation = Invocation(fullPath, overrides, only);
        return new Plan(name, variants, isExperiment, Path.GetDirectoryName(fullPath)!, invocation) { Siblings = all };
    }

    internal static Workload LoadWorkload(string path)
    {
        var errors = new SettingErrors();
        var file = NodeReader.ReadFile(path, errors);
        if (file is null)
            errors.ThrowIfAny();

        // It is bound under the key "workload", so that its errors name the same keys as in a scenario.
        var content = new Includes(errors).Resolve(file!);
        var root = new Mapping([new Entry("workload", file!.Origin, content)], file.Origin);
        var binder = new Binder(errors);
        var workload = binder.Bind<WorkloadShare>(root).Workload;

        foreach (var (key, message) in WorkloadRules.Check(workload, "workload"))
            binder.Report(key, message);
        errors.ThrowIfAny();
        return ScriptFile.WithDigests(workload);
    }

    private static string? NameIn(Node root) =>
        (root as Mapping)?["name"] is Scalar { Text: { Length: > 0 } name } ? name : null;

    /// <summary>The arguments of <c>run</c> that give the same plan again.</summary>
    private static string[] Invocation(string fullPath, IReadOnlyList<string> overrides, string? only)
    {
        string[] configuration = only is null ? [] : ["--configuration", only];
        var settings = overrides.SelectMany(text => new[] { "--set", text });
        return [fullPath, .. configuration, .. settings];
    }

    /// <returns>Each configuration merged over the rest of the scenario; null when there are none.</returns>
    private static List<(string Name, Node Node)>? ConfigurationsIn(Node root, SettingErrors errors)
    {
        if (root is not Mapping scenario || scenario[Configurations] is not { } node || node is Scalar { Text: null })
            return null;
        if (node is not Mapping { Entries: { Count: > 0 and <= MostConfigurations } entries })
        {
            errors.Add(
                node.Origin,
                $"{Configurations} must hold 1 to {MostConfigurations} names, each with the keys that it overrides."
            );
            return null;
        }

        var names = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
        var listed = new List<(string, Node)>();
        foreach (var (name, origin, value) in entries)
        {
            var isNew = names.Add(name);
            if (!isNew || name.Trim().Length == 0 || name.Length > LongestConfigurationName)
            {
                errors.Add(
                    origin,
                    $"a configuration needs a name of its own, of 1 to {LongestConfigurationName} characters."
                );
            }

            if (value is Mapping changes && changes[Configurations] is null)
            {
                // Keys can be merged into a workload's content, but not into the path of its file.
                var changesWorkload = changes["workload"] is Mapping;
                var original = changesWorkload ? WithWorkloadRead(root, errors) : root;
                listed.Add((name, original.Merge(changes)));
            }
            else if (value is Scalar { Text: null })
            {
                listed.Add((name, root));
            }
            else
            {
                errors.Add(
                    value.Origin,
                    $"configuration '{name}' must hold the keys that it overrides, "
                        + $"such as {{ ramp: {{ sessions: 100 }} }}, and no {Configurations} of its own."
                );
            }
        }
        return listed;
    }

    private static void CheckTogether(List<Variant> variants, List<Binder> binders)
    {
        foreach (var (variant, binder) in variants.Zip(binders))
        {
            foreach (var (key, message) in ExperimentRules.Check(variant, variants))
                binder.Report(key, message);
        }
    }

    private static bool IsDwell(Node root) =>
        (root as Mapping)?["test"] is Scalar { Text: { } test }
        && test.Trim().Equals(nameof(TestKind.Dwell), StringComparison.OrdinalIgnoreCase);

    private static Scenario Bind(Node root, Binder binder, SettingErrors errors)
    {
        if (IsDwell(root))
            binder.MakeOptional("ramp.over");

        root = (root as Mapping)?.Without(Configurations) ?? root;
        root = WithStepsIncluded(root, errors);
        if (root is Mapping mapping && mapping["workload"] is Scalar { Text: not null })
        {
            // It is still a path, so its file could not be read, and that has been reported.
            binder.Skip("workload");
            root = mapping.Without("workload");
        }
        if ((root as Mapping)?["mix"] is Sequence mix)
        {
            var parts = mix.Items.Select(part => WithStepsIncluded(part, errors)).ToList();
            root = root.Set(["mix"], mix with { Items = parts });
        }

        var scenario = binder.Bind<Scenario>(root).WithoutUnusedSettings();
        scenario = scenario with { RepeatsAutomatically = binder.HoldsWord("repeats") };
        CheckRules(scenario, binder);
        return WithScriptDigests(scenario);
    }

    private static void CheckRules(Scenario scenario, Binder binder)
    {
        var broken = ScenarioRules
            .OfMethod(scenario)
            .Concat(ScenarioRules.OfWorkloads(scenario))
            .Concat(TestRules.Check(scenario));
        if (binder.IsValid("target.connector"))
            broken = broken.Concat(ScenarioRules.OfTarget(scenario));

        foreach (var (key, message) in broken)
            binder.Report(key, message);
    }

    private static Scenario WithScriptDigests(Scenario scenario)
    {
        var mix = scenario.Mix?.Select(part => part with { Workload = ScriptFile.WithDigests(part.Workload) });
        return scenario with { Workload = ScriptFile.WithDigests(scenario.Workload), Mix = mix?.ToArray() };
    }

    /// <param name="owner">A scenario, or one part of its mix.</param>
    private static Node WithStepsIncluded(Node owner, SettingErrors errors)
    {
        owner = WithWorkloadRead(owner, errors);
        if (owner is not Mapping mapping)
            return owner;

        var workload = mapping.Entries.FirstOrDefault(entry => entry.Key == "workload");
        if (workload is null)
            return owner;
        return mapping.With(workload with { Value = new Includes(errors).Resolve(workload.Value) });
    }

    /// <summary>
    /// Puts a workload file's content in place of its path. The path stays if the file cannot be read.
    /// </summary>
    private static Node WithWorkloadRead(Node root, SettingErrors errors)
    {
        if ((root as Mapping)?["workload"] is not Scalar { Text: { } file } named)
            return root;

        var path = Path.Combine(named.Origin.Source.Folder, file);
        var workload = NodeReader.ReadFile(path, errors, named.Origin);
        if (workload is null)
            return root;

        // A single value would be taken for a path again. The binder refuses a list with the right message.
        if (workload is Scalar)
            workload = new Sequence([], workload.Origin);
        return root.Set(["workload"], workload);
    }

    private static Node Override(Node root, string text, SettingErrors errors)
    {
        var parts = text.Split('=', 2, StringSplitOptions.TrimEntries);
        var origin = new Origin(new Source($"--set {parts[0]}", "", []));
        if (parts is not [[_, ..] key, var value])
        {
            errors.Add(origin, "write it as KEY=VALUE, such as ramp.sessions=50.");
            return root;
        }

        if (ReadValue(value, origin, errors) is not { } node)
            return root;

        var path = key.Split('.');
        var isInsideWorkload = path is ["workload", _, ..];
        if (isInsideWorkload)
            root = WithWorkloadRead(root, errors);
        return root.Set(path, node);
    }

    /// <summary>
    /// A value of --set is YAML only if it starts with a bracket or a quote. Otherwise it is plain text.
    /// </summary>
    private static Node? ReadValue(string text, Origin origin, SettingErrors errors)
    {
        if (text is ['[' or '{' or '"' or '\'', ..])
            return NodeReader.Read(text, origin.Source, errors);
        return new Scalar(text is "" or "null" ? null : text, origin);
    }
}
