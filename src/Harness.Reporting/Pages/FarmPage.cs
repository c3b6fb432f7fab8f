using Harness.Analysis;
using Harness.Analysis.Branding;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Farms;
using Harness.Analysis.Findings;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>The user-density report of a farm.</summary>
internal static class FarmPage
{
    private const int MostCaveats = 4;

    public static Page Of(FarmDesign farm)
    {
        var sources = farm.Personas.Select(persona => persona.Source).OfType<Comparison>().Distinct().ToList();
        var measured = farm.Personas.Where(persona => persona.Source is not null).ToList();
        var methods = measured
            .SelectMany(persona => ConfigurationOf(persona).Results)
            .DistinctBy(result => result.Test)
            .SelectMany(StudyBlocks.MethodOf);
        Section[] sections =
        [
            Section.On(Topic.Summary, [Sites(farm), Densities(farm)], new Section("Caveats", [Caveats(farm)])),
            Section.On(Topic.Requirements, RequirementBlocks.Of(farm)),
            Tested(farm, measured),
            Section.On(Topic.Method, [.. methods, Method.OfFarm()]),
            Section.On(Topic.Results, [Results(farm)], [.. sources.Select(Results)]),
            .. FarmSections.Of(farm),
            Section.On(
                Topic.Risks,
                [new Bullets([.. GivenUp(farm), .. farm.NotTested])],
                new Section("Findings", [FindingList.Of(farm.Findings)]),
                StudyBlocks.Confirmation(farm.Personas.Select(persona => persona.Confirm))
            ),
            Evidence(sources, measured),
        ];
        var page = new Page(
            DensityPage.Kind,
            farm.Name,
            Subtitle(farm),
            farm.Answer,
            farm.Simulated,
            [.. Tiles(farm)],
            sections
        )
        {
            Doubtful = farm.Provisional,
        };
        return farm.Personas.Any(persona => persona.Basis == Basis.Measured)
            ? page with
            {
                SimulatedNotice = "Partly simulated: the figures of some personas come from a model.",
            }
            : page;
    }

    private static Configuration ConfigurationOf(Persona persona) =>
        persona.Source!.Study.Configurations.First(each => each.Name == persona.Configuration);

    private static string Subtitle(FarmDesign farm)
    {
        var measured = farm.Personas.Where(persona => persona.Source is not null);
        var results = measured.SelectMany(persona => ConfigurationOf(persona).Results);
        string?[] parts =
        [
            Say.Count(farm.Users, "user"),
            Say.Count(farm.Personas.Count, "persona"),
            Say.Count(farm.Sites.Count, "site"),
            results.Max(result => result.Started) is { } last ? $"last run on {last.UtcDateTime:d MMMM yyyy}" : null,
        ];
        return string.Join(" · ", parts.OfType<string>());
    }

    private static IEnumerable<Tile> Tiles(FarmDesign farm)
    {
        var mark = farm.Provisional ? "provisional; " : "";
        yield return new Tile(
            "Physical hosts",
            Say.Number(farm.Hosts),
            $"{mark}at {Say.Count(farm.Sites.Count, "site")}"
        );
        yield return new Tile("Users", Say.Number(farm.Users), $"{farm.PeakUsers:#,0} at the peak");
        if (farm.Cost is null)
            yield break;

        var prices = farm
            .Sites.Where(site => site.Hosts > 0)
            .Select(site => Say.Price(farm.Plan.HostPriceAt(site.Name), farm.Currency))
            .Distinct();
        var hosts = Say.Money(farm.Cost, farm.Currency);
        yield return new Tile("Cost of the hosts", hosts, $"{mark}{string.Join(" or ", prices)} per host");
        if (farm.Plan.Items.Count == 0)
            yield break;
        var perUser = $"{mark}{Say.Money(farm.TotalCostPerUser, farm.Currency)} per user";
        yield return new Tile($"Total{farm.DescribePeriod()}", Say.Money(farm.TotalCost, farm.Currency), perUser);
    }

    private static Table Sites(FarmDesign farm)
    {
        var cost = $"Total cost{farm.DescribePeriod()}";
        string[] Row(string name, IReadOnlyList<SiteDesign> sites, double? total) =>
            [
                name,
                Say.Number(sites.Sum(site => (long)site.Users)),
                Say.Number(sites.Sum(site => site.Active)),
                Say.Number(sites.Sum(site => site.Spare)),
                Say.Number(sites.Sum(site => site.Failover)),
                Say.Number(sites.Sum(site => site.Hosts)),
                Say.Money(total, farm.Currency),
            ];

        var rows = farm.Sites.Select(site => Row(site.Name, [site], site.TotalCost));
        string[] head = ["Site", "Users", "Active hosts", "Spare hosts", "Failover hosts", "All hosts", cost];
        var table = new Table(head, [.. rows, Row("All", farm.Sites, farm.TotalCost)]) { HasTotal = true };
        return table.WithoutIf(farm.Sites.All(site => site.TotalCost is null), cost);
    }

    private static Table Densities(FarmDesign farm)
    {
        static string[] Row(Persona persona) =>
            [
                persona.Name,
                Say.Word(persona.Basis) + (persona.ValidRuns > 0 ? $", in {Say.Count(persona.ValidRuns, "run")}" : ""),
                persona.SetBy,
                persona.DescribeCapacity(),
                Say.Load(persona.Density) + (persona.ProvisionalBecause is null ? "" : " (provisional)"),
            ];
        string[] head = ["Persona", "Its capacity is", "Density set by", "Capacity used", "Users per host"];
        return new Table(head, [.. farm.Personas.Select(Row)], TextColumns: 3);
    }

    private static IEnumerable<string> GivenUp(FarmDesign farm) =>
        farm.Personas.Select(persona => persona.GivesUp).OfType<string>().Distinct();

    /// <summary>The headline says why the farm is provisional.</summary>
    private static Bullets Caveats(FarmDesign farm)
    {
        static bool IsCaveat(Finding finding) =>
            finding.Severity == Severity.Info ? finding.Id == "limits-not-checked" : finding.Id != "provisional";
        var caveats = farm.Findings.Where(IsCaveat).ToList();
        var more = caveats.Count > MostCaveats ? $"{Say.Count(caveats.Count - MostCaveats, "more finding")}, and " : "";
        return new Bullets([
            .. GivenUp(farm),
            .. caveats.Take(MostCaveats).Select(finding => finding.Message),
            $"See \"{Topics.TitleOf(Topic.Risks)}\" for {more}what the design takes for granted.",
        ]);
    }

    private static Section Tested(FarmDesign farm, List<Persona> measured)
    {
        static string Known(KnownFigure? figure, string unit = "") =>
            figure is null ? "not known" : $"{Say.Number(figure.Value)}{unit} ({Say.Word(figure.Basis)})";
        static string[] Row(Persona persona) =>
            [
                persona.Name,
                persona.Source is { } source ? $"{persona.Configuration} in {source.Name}" : "none",
                persona.Vm.SingleUser ? "one for each user" : Known(persona.Vm.PerHost),
                Known(persona.Vm.Vcpus),
                Known(persona.Vm.MemoryGb, " GB"),
            ];

        string[] head = ["Persona", "Runs", "VMs on a host", "vCPUs of a VM", "Memory of a VM"];
        var layouts = new Table(head, [.. farm.Personas.Select(Row)], TextColumns: 2, "The personas");
        if (measured.Count == 0)
            return Section.On(Topic.Tested, [new Paragraph("Nothing was tested. Every capacity is assumed."), layouts]);

        var configurations = measured.Select(ConfigurationOf).Distinct().ToList();
        return Section.On(
            Topic.Tested,
            [layouts, StudyBlocks.Tests(configurations) with { Caption = "The tests" }],
            new Section("The machines", [.. Environments.Machines(configurations)])
        );
    }

    private static Table Results(FarmDesign farm)
    {
        const string InFailover = "With a site down";
        static string Saturation(Persona persona)
        {
            if (persona.Source?.Configurations.First(each => each.Name == persona.Configuration) is not { } result)
                return "not tested";
            return Say.Sessions(result.Capacity) + StudyBlocks.OnHosts(ConfigurationOf(persona));
        }

        static string[] Row(Persona persona) =>
            [
                persona.Name,
                persona.Bottleneck is { } known ? $"{known.Resource}: {known.Evidence}" : "not known",
                Saturation(persona),
                persona.DescribeCapacity(),
                Say.Load(persona.Density),
                Say.Load(persona.FailoverDensity),
            ];
        string[] head = ["Persona", "Bottleneck", "Saturates at", "Capacity used", "Users per host", InFailover];
        var table = new Table(head, [.. farm.Personas.Select(Row)], TextColumns: 2);
        return table.WithoutIf(farm.Plan.Failover == Failover.None, InFailover);
    }

    private static Section Results(Comparison source) =>
        new(
            $"The runs of {source.Name}",
            [.. StudyBlocks.Capacities(source), .. ResponseBlocks.Of(source.Study, new OverlayCharts(source.Study))]
        );

    private static Section Evidence(List<Comparison> sources, List<Persona> measured)
    {
        if (sources.Count == 0)
            return Section.On(Topic.Evidence, [new Paragraph("There are no runs behind this report.")]);
        var runs = sources.Select(source => new Section($"Every run of {source.Name}", [StudyBlocks.Runs(source)]));
        return Section.On(Topic.Evidence, [], [.. runs, new Section("Settings", [.. Settings(measured)])]);
    }

    /// <summary>The first scenario in full, and of each other only what differs from it.</summary>
    private static IEnumerable<Table> Settings(List<Persona> measured)
    {
        var scenarios =
            from persona in measured
            from result in ConfigurationOf(persona).Results.Take(1)
            from table in Environments.Settings(result.Run, isExperiment: true)
            select (persona.Name, Table: table);
        if (scenarios.ToList() is not [var first, .. var others])
            yield break;

        yield return first.Table with
        {
            Caption = $"The scenario of {first.Name}",
        };
        foreach (var (name, table) in others)
        {
            var changed = table.Rows.Where(row => !first.Table.Rows.Any(row.SequenceEqual));
            var lacking = first.Table.Rows.Select(row => row[0]).Except(table.Rows.Select(row => row[0]));
            List<string[]> rows = [.. changed, .. lacking.Select(key => new[] { key, "not set" })];
            if (rows.Count > 0)
                yield return table with
                {
                    Rows = rows,
                    Caption = $"Where the scenario of {name} differs",
                };
        }
    }
}
