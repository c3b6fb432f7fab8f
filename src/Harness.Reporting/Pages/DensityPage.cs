using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>The user-density report: a page for management, then the evidence, then an appendix.</summary>
internal static class DensityPage
{
    private const int MostBarCharts = 14;

    private static readonly string[] Charted =
    [
        "response",
        "logon",
        Metrics.Cpu,
        "physical." + Metrics.Cpu,
        Metrics.DiskReads,
        Metrics.DiskWrites,
    ];

    public static Page Of(Comparison comparison, SizingPlan plan)
    {
        comparison = comparison.SizedFor(plan);
        var front = new ManagementSummary(comparison);
        var reference = comparison.Study.Configurations[0].Results is [var first, ..] ? first : null;
        return new Page(
            "User-density report",
            comparison.Name,
            Subtitle(comparison),
            front.Headline,
            comparison.Simulated,
            front.Tiles,
            [
                new("The configurations", front.Options),
                new("Caveats", [front.Caveats]),
                new(
                    BarCharts.CapacityTitle,
                    comparison.Configurations.All(each => each.Capacity.Sessions is null)
                        ? []
                        : [new Figures(BarCharts.Capacity(comparison))]
                ),
                new(
                    $"Each figure as a percentage of {comparison.Reference}",
                    [.. FigureTables.Of(comparison)],
                    StartsPage: true
                ),
                new("The main figures, run by run", Bars(comparison)),
                new("Where the logon time goes", LogonBlocks.Of(comparison)),
                new(
                    "Curves",
                    OverlayCharts.Of(comparison.Study).ToArray() is [_, ..] curves
                        ? [new Paragraph("Each line pools the valid runs of one configuration."), new Figures(curves)]
                        : []
                ),
                new("Schedulers and mitigations", [.. Environments.Mitigations(comparison)]),
                new(
                    "Findings",
                    [FindingList.Of(Finding.Merge([.. comparison.Findings, .. comparison.SizingFindings]))]
                ),
                new("Appendix: every run", [Runs(comparison)], StartsPage: true),
                new("Appendix: differences", Differences(comparison)),
                new(
                    "Appendix: settings",
                    reference is null
                        ? []
                        :
                        [
                            .. Environments.Machines(reference.Run),
                            .. Environments.Settings(reference.Run, isExperiment: true),
                        ]
                ),
                new("Appendix: confirming the density", Confirmation(comparison.Sizing.Size)),
                new(
                    "Appendix: formulas",
                    [Method.Of(comparison), .. reference is null ? Array.Empty<Block>() : [Method.Of(reference)]]
                ),
            ]
        )
        {
            Doubtful = front.IsDoubtful,
        };
    }

    private static string Subtitle(Comparison comparison)
    {
        var runs = comparison.Configurations.SelectMany(each => each.Runs).ToList();
        string?[] parts =
        [
            runs.Min(run => run.Started) is { } started ? $"{started.UtcDateTime:d MMMM yyyy}" : null,
            Say.Count(comparison.Configurations.Count, "configuration"),
            Say.Count(runs.Count(run => run.Valid), "valid run"),
            comparison.Experiment?.Describe(),
            $"reference {comparison.Reference}",
        ];
        return string.Join(" · ", parts.OfType<string>());
    }

    private static Block[] Bars(Comparison comparison)
    {
        Chart[] charts =
        [
            .. comparison
                .Comparisons.Where(figure =>
                    figure is { Ratio: not null, Figure.Branch: null }
                    && (figure.Window is null || Charted.Contains(figure.Metric.Replace(Figure.EqualLoadSuffix, "")))
                )
                .GroupBy(figure => figure.Metric)
                .Take(MostBarCharts)
                .Select(figure => BarCharts.Relative(comparison, [.. figure])),
        ];
        return charts.Length == 0
            ? []
            :
            [
                new Paragraph(
                    "Each dot is a run. The line is the 95% interval of the ratio, which includes the reference's own spread."
                        + (
                            comparison.Experiment is null
                                ? ""
                                : " For capacity it is the stopping rule's interval, as in the table."
                        )
                ),
                new Figures(charts),
            ];
    }

    private static Table Runs(Comparison comparison) =>
        new(
            ["Configuration", "Run", "Remarks", "Started (UTC)", "Capacity", "VSImax-style", "Baseline"],
            [
                .. from configuration in comparison.Configurations
                from run in configuration.Runs
                let read = run.Readings.ToDictionary(reading => reading.Figure.Metric)
                select (string[])
                    [
                        configuration.Name,
                        run.Name,
                        Remarks(run, configuration),
                        run.Started is { } started ? $"{started.UtcDateTime:d MMM HH:mm}" : Say.Missing,
                        .. new[] { Figure.CapacityMetric, Figure.VsiMaxMetric, Figure.BaselineMetric }.Select(metric =>
                            read.GetValueOrDefault(metric)?.Spell() ?? Say.Missing
                        ),
                    ],
            ],
            TextColumns: 3
        );

    private static string Remarks(RunRow run, ConfigurationResult configuration)
    {
        if (run.LeftOut is { } why)
            return $"Left out: {why}";
        var isOutlier = configuration.Outlier?.Run == run.Name;
        return string.Join(", ", isOutlier ? run.Warnings.Prepend("far from the others") : run.Warnings);
    }

    private static Block[] Differences(Comparison comparison) =>
        comparison.Study.Configurations.All(configuration =>
            configuration.Results.All(result => result.Run.Timeline is null)
        )
            ?
            [
                new Paragraph(
                    "These files do not say how the runs were made, so no difference in settings or machines could be looked for."
                ),
            ]
        : comparison.Differences.Count == 0
            ?
            [
                new Paragraph(
                    "The runs agree in every recorded setting, and in every recorded fact about the machines."
                ),
            ]
        :
        [
            new Table(
                ["Differs in", "Values"],
                [.. comparison.Differences.Select(difference => new[] { difference.Key, difference.DescribeValues() })],
                TextColumns: 2
            ),
        ];

    private static Block[] Confirmation(FarmSize? size) =>
        size is null
            ? []
            :
            [
                new Paragraph(
                    "A ramp or a dwell stays only briefly at any load. This holds the density for an hour, and exits with 1 unless the hosts carry it."
                ),
                .. size
                    .Configurations.Select(farm => farm.Confirm!)
                    .Distinct()
                    .Select(command => new CommandLine(command)),
            ];
}
