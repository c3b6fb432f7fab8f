using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Protocol.Workloads;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>
/// The parts of a page that the reports of a comparison and of a farm share. A study is all the configurations and
/// runs that are reported on together.
/// </summary>
internal static class StudyBlocks
{
    public static Block[] Capacities(Comparison comparison) =>
        comparison.Configurations.All(each => each.Capacity.Sessions is null)
            ? []
            : [new ChartBlock(BarCharts.Capacity(comparison))];

    public static Table Tests(IEnumerable<Configuration> configurations)
    {
        string[] head = ["Configuration", "Test", "Workload", "Client", "Valid runs", "Physical hosts", "Peak load"];
        return new Table(head, [.. configurations.Select(TestRow)], TextColumns: 4);
    }

    /// <param name="run">Null when the results came from a table of figures, and not from a run.</param>
    public static Block[] MethodOf(RunResult? run)
    {
        if (run is null)
            return [];
        var table = run.Dwell is null ? Method.Of(run) : DwellBlocks.Method(run);
        return [table with { Caption = $"One run of the kind \"{Say.Word(run.Test)}\"" }];
    }

    /// <summary>A row for each run, with a link to its own report.</summary>
    public static Table Runs(Comparison comparison)
    {
        string[] head = ["Run", "Configuration", "Remarks", "Started (UTC)", "Capacity", "VSImax-style", "Baseline"];
        var rows = comparison.Configurations.SelectMany(configuration => configuration.Runs, RunRow);

        // The study lists the same runs in the same order, and knows their folders.
        var reports = comparison
            .Study.Configurations.SelectMany(configuration => configuration.Runs)
            .Select(run => ReportIn(run.Folder));
        return new Table(head, [.. rows], TextColumns: 3) { Links = [.. reports] };
    }

    /// <returns>The path of a run's report. Null for a run without a folder.</returns>
    public static string? ReportIn(string? folder) => folder is null ? null : Path.Combine(folder, Report.FileName);

    /// <returns>A second line for a capacity that is the sum of several physical hosts, or an empty text.</returns>
    public static string OnHosts(Configuration configuration) =>
        configuration.PhysicalHosts > 1 ? $"\non {configuration.PhysicalHosts} hosts" : "";

    public static Section Confirmation(IEnumerable<string?> commandLines)
    {
        const string Title = "Confirming the density";
        var commands = commandLines.OfType<string>().Distinct().Select(command => new CommandLine(command)).ToList();
        var why = new Paragraph(
            "A ramp or a dwell stays only briefly at any load. "
                + "The command below keeps the planned users working for an hour. "
                + "It exits with code 1 if the hosts cannot carry them."
        );
        return new Section(Title, commands.Count == 0 ? [] : [why, .. commands]);
    }

    private static string[] TestRow(Configuration configuration)
    {
        // Only a run that vdi-harness made has a timeline. Other tools' results have none.
        var recorded = configuration.Results.Where(result => result.Run.Timeline is not null).ToList();

        var workloads = recorded.Select(result => result.Simulated ? "simulated" : WorkloadOf(result));
        var tests =
            recorded.Count > 0
                ? recorded.Select(result => Say.Word(result.Test))
                : configuration.Valid.Select(run => run.Tool);
        return
        [
            configuration.Name,
            Listed(tests),
            Listed(workloads),
            Listed(recorded.Select(result => result.Run.Setup.Client)),
            Say.Number(configuration.Valid.Count),
            Say.Number(configuration.PhysicalHosts),
            Say.Number(configuration.Results.Max(result => result.Sessions.PeakLoad)),
        ];
    }

    private static string Listed(IEnumerable<string?> values)
    {
        var known = values.OfType<string>().Distinct().ToList();
        return known.Count > 0 ? string.Join(", ", known) : "not recorded";
    }

    private static string? WorkloadOf(RunResult result)
    {
        if (result.Workloads.Count > 0)
            return string.Join(" and ", result.Workloads.Select(workload => workload.Name));
        var name = result.Run.Setup.Settings.GetValueOrDefault("workload.name");
        return name == Workload.Nameless ? "the scenario's own" : name;
    }

    private static string[] RunRow(ConfigurationResult configuration, RunRow run)
    {
        string Spell(string metric) =>
            run.Readings.FirstOrDefault(reading => reading.Figure.Metric == metric)?.Spell() ?? Say.Missing;
        return
        [
            run.Name,
            configuration.Name,
            Remarks(run, configuration),
            run.Started is { } started ? $"{started.UtcDateTime:d MMM HH:mm}" : Say.Missing,
            Spell(Figure.CapacityMetric),
            Spell(Figure.VsiMaxMetric),
            Spell(Figure.BaselineMetric),
        ];
    }

    private static string Remarks(RunRow run, ConfigurationResult configuration)
    {
        if (run.LeftOut is { } why)
            return $"Left out: {why}";
        var isOutlier = configuration.Outlier?.Run == run.Name;
        return string.Join(", ", isOutlier ? run.Warnings.Prepend("far from the others") : run.Warnings);
    }
}
