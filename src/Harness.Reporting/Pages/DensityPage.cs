using Harness.Analysis;
using Harness.Analysis.Branding;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>The user-density report of a comparison: a page for management, and then all that it rests on.</summary>
internal static class DensityPage
{
    public const string Kind = "User-density report";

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
        var farm = FarmDesigner.OfRecommended(comparison);
        var reference = comparison.Study.Configurations[0].Results is [var first, ..] ? first : null;
        Section[] sections =
        [
            Section.On(
                Topic.Summary,
                front.Options,
                new Section("Caveats", [front.Caveats]),
                new Section(BarCharts.CapacityTitle, StudyBlocks.Capacities(comparison))
            ),
            Section.On(Topic.Requirements, farm is null ? [] : RequirementBlocks.Of(farm)),
            Section.On(
                Topic.Tested,
                [StudyBlocks.Tests(comparison.Study.Configurations)],
                new Section("Schedulers and mitigations", [.. Environments.Mitigations(comparison)]),
                new Section(
                    "The reference's machines",
                    reference is null ? [] : [.. Environments.Machines(reference.Run)]
                )
            ),
            Section.On(Topic.Method, [.. StudyBlocks.MethodOf(reference), Method.Of(comparison)]),
            Results(comparison),
            .. farm is null ? [] : FarmSections.Of(farm),
            Risks(comparison, farm),
            Section.On(
                Topic.Evidence,
                [],
                new Section("Every run", [StudyBlocks.Runs(comparison)]),
                new Section("Differences", [Differences(comparison)]),
                new Section(
                    "Settings",
                    reference is null ? [] : [.. Environments.Settings(reference.Run, isExperiment: true)]
                )
            ),
        ];
        return new Page(
            Kind,
            comparison.Name,
            Subtitle(comparison),
            front.Headline,
            comparison.Simulated,
            front.Tiles,
            sections
        )
        {
            Doubtful = front.IsDoubtful,
        };
    }

    private static Section Results(Comparison comparison)
    {
        var overlays = new OverlayCharts(comparison.Study);
        List<Block> curves = [.. ResponseBlocks.Of(comparison.Study, overlays)];
        if (curves.Count > 0)
        {
            curves.Insert(0, new Paragraph("Each line pools the valid runs of one configuration."));
            curves.Add(new Figures([.. overlays.Others()]));
        }

        return Section.On(
            Topic.Results,
            [
                .. comparison.Configurations.Count == 1
                    ? [new Paragraph(comparison.Configurations[0].Answer)]
                    : Array.Empty<Block>(),
            ],
            new Section($"Each figure as a percentage of {comparison.Reference}", [.. FigureTables.Of(comparison)]),
            new Section("The main figures, run by run", Bars(comparison)),
            new Section("Where the logon time goes", LogonBlocks.Of(comparison)),
            new Section("Curves", curves)
        );
    }

    private static Section Risks(Comparison comparison, FarmDesign? farm)
    {
        var findings = Finding.Merge([.. comparison.Findings, .. comparison.SizingFindings]);
        var commands = comparison.Sizing.Size?.Configurations.Select(each => each.Confirm) ?? [];
        return Section.On(
            Topic.Risks,
            farm is null ? [] : [new Bullets(farm.NotTested)],
            new Section("Findings", [FindingList.Of(findings)]),
            StudyBlocks.Confirmation(commands)
        );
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
                    "Each dot is a run. The line is the 95% interval of the ratio, "
                        + "which includes the reference's own spread."
                        + (
                            comparison.Experiment is null
                                ? ""
                                : " For capacity it is the stopping rule's interval, as in the table."
                        )
                ),
                new Figures(charts),
            ];
    }

    private static Block Differences(Comparison comparison)
    {
        var results = comparison.Study.Configurations.SelectMany(configuration => configuration.Results);
        if (results.All(result => result.Run.Timeline is null))
        {
            return new Paragraph(
                "These files do not say how the runs were made, so no difference in settings or machines could be "
                    + "looked for."
            );
        }

        if (comparison.Differences.Count == 0)
            return new Paragraph(
                "The runs agree in every recorded setting, and in every recorded fact about the machines."
            );
        var rows = comparison.Differences.Select(difference => new[] { difference.Key, difference.DescribeValues() });
        return new Table(["Differs in", "Values"], [.. rows], TextColumns: 2);
    }
}
