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
        var summary = new ManagementSummary(comparison);
        var farm = FarmDesigner.OfRecommended(comparison);
        var reference = comparison.Study.Configurations[0].Results is [var first, ..] ? first : null;
        Section[] sections =
        [
            Section.On(
                Topic.Summary,
                summary.Options,
                new Section("Caveats", [summary.Caveats]),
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
            summary.Headline,
            comparison.Simulated,
            summary.Tiles,
            sections
        )
        {
            Doubtful = summary.IsDoubtful,
        };
    }

    private static Section Results(Comparison comparison)
    {
        var overlays = new OverlayCharts(comparison.Study);
        List<Block> curves = [.. ResponseBlocks.Of(comparison.Study, overlays)];
        if (curves.Count > 0)
        {
            curves.Insert(0, new Paragraph("Each line pools the valid runs of one configuration."));
            curves.Add(new ChartBlock([.. overlays.Others()]));
        }

        Block[] answer = comparison.Configurations is [var only] ? [new Paragraph(only.Answer)] : [];
        return Section.On(
            Topic.Results,
            answer,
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
        var charts = comparison
            .Comparisons.Where(IsMainFigure)
            .GroupBy(figure => figure.Metric)
            .Take(MostBarCharts)
            .Select(figures => BarCharts.Relative(comparison, [.. figures]))
            .ToArray();
        if (charts.Length == 0)
            return [];

        var howToRead =
            "Each dot is a run. The line is the 95% interval of the ratio, which includes the reference's own spread.";
        if (comparison.Experiment is not null)
            howToRead += " For capacity it is the stopping rule's interval, as in the table.";
        return [new Paragraph(howToRead), new ChartBlock(charts)];
    }

    private static bool IsMainFigure(FigureComparison figure)
    {
        if (figure.Ratio is null || figure.Figure.Branch is not null)
            return false;
        return figure.Window is null || Charted.Contains(figure.Metric.Replace(Figure.EqualLoadSuffix, ""));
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
