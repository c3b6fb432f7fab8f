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

    /// <summary>Merges the file, its overrides and each configuration first and checks the result, so all get the same messages.</summary>
    /// <param name="overrides">Each is KEY=VALUE. They change the scenario, and a configuration's own keys still win.</param>
    /// <param name="only">A configuration to run once, on its own. The overrides then win over its keys.</param>
    public static Plan Load(string path, IReadOnlyList<string> overrides, string? only = null)
    {
        var errors = new SettingErrors();
        var file = NodeReader.ReadFile(path, errors);
        if (file is null)
            errors.ThrowIfAny();
        Node Overridden(Node node) => overrides.Aggregate(node, (changed, text) => Override(changed, text, errors));

        var root = Overridden(file!);
        var name = (root as Mapping)?["name"] is Scalar { Text: [_, ..] given }
            ? given
            : Path.GetFileNameWithoutExtension(path);
        var listed = Listed(root, errors);
        var all = new List<Variant>();
        var binders = new List<Binder>();
        foreach (var (configuration, node) in listed ?? [(name, root)])
        {
            var binder = new Binder(errors);
            var scenario = Bind(configuration == only ? Overridden(node) : node, binder, errors);
            all.Add(
                new Variant(configuration, scenario with { Name = listed is null ? name : $"{name}: {configuration}" })
            );
            binders.Add(binder);
        }

        // Configurations are set side by side only once each is sound, since a mistake leaves a default in its place.
        errors.ThrowIfAny();
        if (only is null)
            CheckTogether(all, binders);
        var variants = all.FindAll(variant => only is null || variant.Name == only);
        errors.ThrowIfAny();
        if (variants.Count == 0)
        {
            throw new BadInputException(
                $"{path} has no configuration '{only}'. {Suggestions.Hint(only!, [.. listed?.Select(configuration => configuration.Name) ?? [name]])}"
            );
        }

        var full = Path.GetFullPath(path);
        return new Plan(
            name,
            variants,
            IsExperiment: only is null && (listed is not null || variants[0].Scenario.Repeats > 1),
            Path.GetDirectoryName(full)!,
            [
                full,
                .. only is null ? [] : new[] { "--configuration", only },
                .. overrides.SelectMany(text => new[] { "--set", text }),
            ]
        )
        {
            Siblings = all,
        };
    }

    internal static Workload LoadWorkload(string path)
    {
        var errors = new SettingErrors();
        var binder = new Binder(errors);
        var workload = NodeReader.ReadFile(path, errors) is { } file
            ? binder
                .Bind<WorkloadShare>(
                    new Mapping([new("workload", file.Origin, new Includes(errors).Resolve(file))], file.Origin)
                )
                .Workload
            : null;
        foreach (var (key, message) in workload is null ? [] : WorkloadRules.Check(workload, "workload"))
            binder.Report(key, message);
        errors.ThrowIfAny();
        return ScriptFile.WithDigests(workload!);
    }

    /// <returns>Each configuration merged over the rest of the scenario; null when there are none.</returns>
    private static List<(string Name, Node Node)>? Listed(Node root, SettingErrors errors)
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
            if (name.Trim().Length == 0 || name.Length > 64 || !names.Add(name))
                errors.Add(origin, "a configuration needs a name of its own, of 1 to 64 characters.");
            if (value is Mapping changes && changes[Configurations] is null)
            {
                listed.Add(
                    (name, (changes["workload"] is Mapping ? WithWorkloadRead(root, errors) : root).Merge(changes))
                );
            }
            else if (value is Scalar { Text: null })
            {
                listed.Add((name, root));
            }
            else
            {
                errors.Add(
                    value.Origin,
                    $"configuration '{name}' must hold the keys that it overrides, such as {{ ramp: {{ sessions: 100 }} }}, and no {Configurations} of its own."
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
        root = WithStepsIncluded((root as Mapping)?.Without(Configurations) ?? root, errors);
        if (root is Mapping mapping && mapping["workload"] is Scalar { Text: not null })
        {
            binder.Skip("workload");
            root = mapping.Without("workload");
        }
        if ((root as Mapping)?["mix"] is Sequence mix)
        {
            root = root.Set(
                ["mix"],
                mix with
                {
                    Items = [.. mix.Items.Select(part => WithStepsIncluded(part, errors))],
                }
            );
        }

        var scenario = binder.Bind<Scenario>(root).WithoutUnusedSettings() with
        {
            RepeatsAutomatically = binder.HoldsWord("repeats"),
        };
        var broken = ScenarioRules
            .OfMethod(scenario)
            .Concat(ScenarioRules.OfWorkloads(scenario))
            .Concat(TestRules.Check(scenario))
            .Concat(binder.IsValid("target.connector") ? ScenarioRules.OfTarget(scenario) : []);
        foreach (var (key, message) in broken)
            binder.Report(key, message);
        return scenario with
        {
            Workload = ScriptFile.WithDigests(scenario.Workload),
            Mix = scenario
                .Mix?.Select(part => part with { Workload = ScriptFile.WithDigests(part.Workload) })
                .ToArray(),
        };
    }

    private static Node WithStepsIncluded(Node owner, SettingErrors errors)
    {
        owner = WithWorkloadRead(owner, errors);
        if (
            owner is not Mapping mapping
            || mapping.Entries.FirstOrDefault(each => each.Key == "workload") is not { } entry
        )
            return owner;
        return mapping.With(entry with { Value = new Includes(errors).Resolve(entry.Value) });
    }

    /// <summary>Puts a workload file's content in place of its path. The path stays if the file cannot be read.</summary>
    private static Node WithWorkloadRead(Node root, SettingErrors errors) =>
        root is Mapping mapping
        && mapping["workload"] is Scalar { Text: { } file } named
        && NodeReader.ReadFile(Path.Combine(named.Origin.Source.Folder, file), errors, named.Origin) is { } workload
            ? root.Set(["workload"], workload is Scalar ? new Sequence([], workload.Origin) : workload)
            : root;

    private static Node Override(Node root, string text, SettingErrors errors)
    {
        var parts = text.Split('=', 2, StringSplitOptions.TrimEntries);
        var origin = new Origin(new Source($"--set {parts[0]}", "", []));
        if (parts is not [[_, ..] key, var value])
        {
            errors.Add(origin, "write it as KEY=VALUE, such as ramp.sessions=50.");
            return root;
        }
        var path = key.Split('.');
        var node = value is ['[' or '{' or '"' or '\'', ..]
            ? NodeReader.Read(value, origin.Source, errors)
            : new Scalar(value is "" or "null" ? null : value, origin);
        return node is null
            ? root
            : (path is ["workload", _, ..] ? WithWorkloadRead(root, errors) : root).Set(path, node);
    }
}
