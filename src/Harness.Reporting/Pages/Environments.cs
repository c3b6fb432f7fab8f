using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;

namespace Harness.Reporting.Pages;

/// <summary>The machines and the settings that a run was made with.</summary>
internal static class Environments
{
    /// <summary>Machines that are alike share a table, so a farm of clones takes one.</summary>
    public static IEnumerable<Table> Machines(Run run) =>
        from machine in run.Machines
        where machine.Facts.Count > 0
        group machine by (machine.Role, Facts: string.Join('\n', machine.Facts.OrderBy(fact => fact.Key))) into alike
        select new Table(
            [],
            [
                .. alike
                    .First()
                    .Facts.OrderBy(fact => fact.Key, StringComparer.OrdinalIgnoreCase)
                    .Select(fact => new[] { fact.Key, fact.Value }),
                [
                    "clock",
                    $"within {Say.Time(Math.Ceiling(alike.Max(machine => Math.Max(1, Math.Abs(machine.ClockOffsetMs)))))} of the controller's",
                ],
            ],
            TextColumns: 2,
            $"{alike.Key.Role switch { MachineRole.Launcher => "Launcher", MachineRole.PhysicalHost => "Physical host", _ => "Session host" }} {string.Join(", ", alike.Select(machine => machine.Name))}"
        );

    /// <summary>Those of each configuration's first run. What several have alike is shown once.</summary>
    public static IEnumerable<Table> Machines(IEnumerable<Configuration> configurations) =>
        from configuration in configurations
        from result in configuration.Results.Take(1)
        from table in Machines(result.Run)
        group (configuration.Name, Table: table) by string.Join(
            '\n',
            table.Rows.SelectMany(row => row).Prepend(table.Caption)
        ) into alike
        let first = alike.First().Table
        select first with
        {
            Caption = $"{first.Caption} (for {string.Join(", ", alike.Select(each => each.Name))})",
        };

    /// <summary>Rows on which all agree are said once, since Linux alone has some twenty.</summary>
    public static IEnumerable<Block> Mitigations(Comparison comparison)
    {
        var names = comparison.Configurations.Select(each => each.Name).ToList();
        var differs = comparison.Mitigations.ToLookup(row => comparison.DifferIn(row.Value));
        foreach (var some in differs[true].Any() ? names.Chunk(FigureTables.MostColumns + 1) : [])
        {
            yield return new Table(
                ["In effect", .. some],
                [
                    .. differs[true]
                        .Select(row =>
                            (string[])[row.Key, .. some.Select(name => row.Value.GetValueOrDefault(name, Say.Missing))]
                        ),
                ],
                TextColumns: some.Length + 1
            );
        }

        if (differs[false].Any())
        {
            yield return new Paragraph(
                $"The same in every configuration: {string.Join("; ", differs[false].GroupBy(row => row.Value.Values.First(), row => row.Key, (state, rows) => $"{string.Join(", ", rows)} ({state})"))}."
            );
        }
    }

    /// <summary>One row for each section of the scenario, and one for each step.</summary>
    public static IEnumerable<Table> Settings(Run run, bool isExperiment = false)
    {
        var rows =
            from setting in run.Setup.Settings
            let parts = setting.Key.Split('.')
            where parts[0] is not ("name" or "controller" or "sizing") && (isExperiment || parts[0] != "experiment")
            let depth = parts is ["workload", "steps" or "setup", _, ..] ? 3 : 1
            where parts is not ["mix", _, "workload", not "name", ..]
            where
                !(
                    depth == 3
                    && parts[^1] == "timeout"
                    && run.Setup.Settings.ContainsKey($"workload.steps.{parts[2]}.think.min")
                )
            let value = parts[^1] == "size" && double.TryParse(setting.Value, out var bytes)
                ? $"{bytes / (1 << 20):0.####}MB"
                : setting.Value
            group parts.Length > depth ? $"{string.Join('.', parts[depth..])}: {value}" : value by depth == 3
                ? $"{parts[1].TrimEnd('s')} {parts[2]}"
                : parts[0] into section
            select new[] { section.Key, string.Join(", ", section) };
        return run.Setup.Settings.Count == 0
            ? []
            : [new Table([], [.. rows], TextColumns: 2, isExperiment ? "The reference's scenario" : "Scenario")];
    }
}
