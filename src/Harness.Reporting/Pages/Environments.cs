using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;

namespace Harness.Reporting.Pages;

/// <summary>The machines and the settings that a run was made with.</summary>
internal static class Environments
{
    private const double BytesPerMegabyte = 1024 * 1024;

    /// <summary>The key of a step's setting starts with three parts, as in <c>workload.steps.4</c>.</summary>
    private const int PartsOfStepKey = 3;

    /// <summary>Machines that are alike share a table, so a farm of clones takes one.</summary>
    public static IEnumerable<Table> Machines(Run run)
    {
        static string FactsOf(Machine machine) => string.Join('\n', machine.Facts.OrderBy(fact => fact.Key));

        var described = run.Machines.Where(machine => machine.Facts.Count > 0);
        var groups = described.GroupBy(machine => (machine.Role, FactsOf(machine)));
        return groups.Select(alike => TableOf([.. alike]));
    }

    /// <summary>The machines of each configuration's first run. What several have alike is shown once.</summary>
    public static IEnumerable<Table> Machines(IEnumerable<Configuration> configurations)
    {
        static string TextOf(Table table) =>
            string.Join('\n', table.Rows.SelectMany(row => row).Prepend(table.Caption));

        var tables =
            from configuration in configurations
            from result in configuration.Results.Take(1)
            from table in Machines(result.Run)
            select (configuration.Name, Table: table);
        foreach (var alike in tables.GroupBy(each => TextOf(each.Table)))
        {
            var first = alike.First().Table;
            var names = string.Join(", ", alike.Select(each => each.Name));
            yield return first with
            {
                Caption = $"{first.Caption} (for {names})",
            };
        }
    }

    /// <summary>Rows on which all agree are said once, since Linux alone has some twenty.</summary>
    public static IEnumerable<Block> Mitigations(Comparison comparison)
    {
        var byDifference = comparison.Mitigations.ToLookup(row => comparison.DifferIn(row.Value));
        var differing = byDifference[true].ToList();
        var agreeing = byDifference[false].ToList();

        if (differing.Count > 0)
        {
            var names = comparison.Configurations.Select(each => each.Name);
            foreach (var shown in names.Chunk(FigureTables.MostColumns + 1))
            {
                var rows = differing.ConvertAll<string[]>(row =>
                    [row.Key, .. shown.Select(name => row.Value.GetValueOrDefault(name, Say.Missing))]
                );
                yield return new Table(["In effect", .. shown], rows, TextColumns: shown.Length + 1);
            }
        }

        if (agreeing.Count > 0)
        {
            var byState = agreeing.GroupBy(row => row.Value.Values.First(), row => row.Key);
            var lists = byState.Select(alike => $"{string.Join(", ", alike)} ({alike.Key})");
            yield return new Paragraph($"The same in every configuration: {string.Join("; ", lists)}.");
        }
    }

    /// <summary>One row for each section of the scenario, and one for each step.</summary>
    public static IEnumerable<Table> Settings(Run run, bool isExperiment = false)
    {
        if (run.Setup.Settings.Count == 0)
            return [];

        var rows =
            from setting in run.Setup.Settings
            let key = setting.Key.Split('.')
            where IsShown(key, run, isExperiment)
            group Describe(key, setting.Value) by RowNameOf(key) into row
            select new[] { row.Key, string.Join(", ", row) };
        var caption = isExperiment ? "The reference's scenario" : "Scenario";
        return [new Table([], [.. rows], TextColumns: 2, caption)];
    }

    private static Table TableOf(List<Machine> alike)
    {
        var first = alike[0];
        var facts = first
            .Facts.OrderBy(fact => fact.Key, StringComparer.OrdinalIgnoreCase)
            .Select(fact => new[] { fact.Key, fact.Value });

        var largestOffsetMs = alike.Max(machine => Math.Max(1, Math.Abs(machine.ClockOffsetMs)));
        string[] clock = ["clock", $"within {Say.Time(Math.Ceiling(largestOffsetMs))} of the controller's"];

        var role = first.Role switch
        {
            MachineRole.Launcher => "Launcher",
            MachineRole.PhysicalHost => "Physical host",
            _ => "Session host",
        };
        var names = string.Join(", ", alike.Select(machine => machine.Name));
        return new Table([], [.. facts, clock], TextColumns: 2, $"{role} {names}");
    }

    private static bool IsOfStep(string[] key) => key is ["workload", "steps" or "setup", _, ..];

    private static bool IsShown(string[] key, Run run, bool isExperiment)
    {
        if (key[0] is "name" or "controller" or "sizing")
            return false;
        if (key[0] == "experiment")
            return isExperiment;

        // Of a workload in a mix, only the name is shown.
        if (key is ["mix", _, "workload", not "name", ..])
            return false;

        // A think step is stored with a timeout too, which says nothing.
        var isStepTimeout = IsOfStep(key) && key[^1] == "timeout";
        return !isStepTimeout || !run.Setup.Settings.ContainsKey($"workload.steps.{key[2]}.think.min");
    }

    /// <returns>A section's name, or "step 4" or "setup 1".</returns>
    private static string RowNameOf(string[] key) => IsOfStep(key) ? $"{key[1].TrimEnd('s')} {key[2]}" : key[0];

    /// <returns>The value, after the part of its key that the row's name does not give.</returns>
    private static string Describe(string[] key, string value)
    {
        if (key[^1] == "size" && double.TryParse(value, out var bytes))
            value = $"{bytes / BytesPerMegabyte:0.####}MB";

        var rest = key[(IsOfStep(key) ? PartsOfStepKey : 1)..];
        return rest.Length > 0 ? $"{string.Join('.', rest)}: {value}" : value;
    }
}
