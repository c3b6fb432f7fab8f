using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Control.Yaml;
using Harness.Protocol;

namespace Harness.Control.Studies;

/// <summary>Reads a farm's YAML file, and the runs that it names.</summary>
public static class FarmFile
{
    /// <param name="flags">Top-level keys from the command line, which win over the file's.</param>
    /// <exception cref="BadInputException">
    /// With every mistake in the file, or why a persona cannot be sized.
    /// </exception>
    public static FarmDesign Design(string path, IEnumerable<(string Key, string Text)> flags, StudyOptions options)
    {
        var plan = Read(path, flags);
        options = options with { SharedAliases = new Anonymity() };
        var opened = new Dictionary<(string Paths, int? PhysicalHosts), Comparison>();
        var sources = new Dictionary<string, Comparison>();
        foreach (var (name, persona) in plan.Personas.Where(each => each.Value.From is not null))
        {
            var source = (Paths: string.Join(',', PathsOf(persona, path)), persona.PhysicalHosts);
            if (!opened.ContainsKey(source))
                opened[source] = Open(name, source.Paths, persona, options);
            sources[name] = opened[source];
        }
        return FarmDesigner.Design(plan, sources);
    }

    /// <summary>The farm's file, and every file and folder that it names.</summary>
    public static IEnumerable<string> Inputs(string path, FarmPlan plan) =>
        plan.Personas.Values.SelectMany(persona => PathsOf(persona, path)).Prepend(path);

    private static FarmPlan Read(string path, IEnumerable<(string Key, string Text)> flags)
    {
        var errors = new SettingErrors();
        var root = NodeReader.ReadFile(path, errors);
        errors.ThrowIfAny();
        foreach (var (key, text) in flags)
        {
            var flag = new Source($"--{key.Replace('_', '-')}", "", []);
            root = root!.Set([key], new Scalar(text, new Origin(flag)));
        }

        var binder = new Binder(errors);
        var plan = binder.Bind<FarmPlan>(root!);
        FarmRules.CheckForEmptyEntries(root!, errors);
        new FarmRules(plan, binder).Check(persona => PathsOf(persona, path));
        errors.ThrowIfAny();
        return FarmRules.WithPersonasSpelling(plan) with { Name = plan.Name ?? Path.GetFileNameWithoutExtension(path) };
    }

    /// <summary>
    /// The paths of a persona's runs, which are relative to the farm's file. A path may hold a comma itself.
    /// </summary>
    private static List<string> PathsOf(PersonaPlan persona, string farmFile)
    {
        if (persona.From is not { } from)
            return [];
        var folder = Path.GetDirectoryName(farmFile) ?? "";
        var whole = Path.Combine(folder, from);
        if (Path.Exists(whole))
            return [whole];
        return [.. from.Split(',', StringSplitOptions.TrimEntries).Select(part => Path.Combine(folder, part))];
    }

    private static Comparison Open(string name, string paths, PersonaPlan persona, StudyOptions options)
    {
        try
        {
            var own = options with { PhysicalHosts = persona.PhysicalHosts ?? options.PhysicalHosts };
            var study = StudySource.Open([paths], own);
            return StudyAnalysis.Compare(study, options.Margin ?? study.Margin);
        }
        catch (BadInputException error)
        {
            throw new BadInputException($"The runs of persona {name} cannot be read. {error.Message}");
        }
    }
}
