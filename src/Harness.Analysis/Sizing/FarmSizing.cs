using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Protocol;

namespace Harness.Analysis.Sizing;

public static class FarmSizing
{
    /// <param name="capacity">The capacity of one physical host.</param>
    /// <exception cref="BadInputException">It leaves room for no user.</exception>
    public static FarmSize Size(double capacity, SizingPlan plan)
    {
        var configuration = new Configuration("the given capacity", []);
        var density = Density.OfNumber(capacity, plan);
        if (density.Density < 1)
            throw new BadInputException(NoRoom(density, configuration, plan));

        var farm = WithHosts(density, plan).Because([ProvisionalReason.GivenNumber]);
        farm = farm.Against(farm) with { Confirm = SteadyRun.Command(farm, configuration, isExperiment: false) };
        Finding?[] findings =
        [
            SizingChecks.Growth(plan),
            ProvisionalReason.Check([farm]),
            SizingChecks.LogonRush(farm, configuration, plan),
            .. SizingChecks.LimitsNotChecked([configuration], plan),
        ];
        return new FarmSize([farm], plan, Simulated: false, Finding.Merge(findings))
        {
            Recommendation = Recommender.Alone(farm, plan),
        };
    }

    /// <exception cref="BadInputException">The runs allow no density for the first configuration.</exception>
    public static FarmSize Size(Study study, SizingPlan plan) => Size(study, plan, study.Margin);

    /// <inheritdoc cref="Size(Study, SizingPlan)"/>
    /// <param name="margin">A gain within this is no reason to leave the reference.</param>
    public static FarmSize Size(Study study, SizingPlan plan, double margin)
    {
        var outcome = Attempt(study, plan, margin);
        return outcome.Size ?? throw new BadInputException(outcome.Recommendation.NotSizedBecause!);
    }

    internal static SizingOutcome Attempt(Study study, SizingPlan plan, double margin)
    {
        study = Comparability.PreferRamps(study);
        var reference = study.Configurations[0];
        if ((NoCapacity(reference) ?? NoHostCount(study)) is { } refusal)
            return SizingOutcome.NotSized(plan, refusal);

        var farms = new List<Farm>();
        var own = new List<Finding?> { SizingChecks.Growth(plan) };
        foreach (var configuration in study.Configurations)
        {
            var density = NoCapacity(configuration) is null ? Density.Of(configuration, plan) : null;
            if (density is not { Density: >= 1 })
            {
                var why = NoCapacity(configuration) ?? NoRoom(density!, configuration, plan);
                if (farms.Count == 0)
                    return SizingOutcome.NotSized(plan, why);

                own.Add(Finding.Warning("not-sized", why, "It is left out of the sizing."));
                continue;
            }

            var memory = SizingChecks.Memory(density, configuration, plan);
            var cpu = SizingChecks.CpuOfDwells(density, configuration, plan);
            var farm = Complete(density, configuration, study, plan, [memory, cpu]);
            var canBeCompared = configuration.MeasuresLike(reference);
            farms.Add(canBeCompared ? farm.Against(farms.FirstOrDefault(farm)) : farm);
            own.AddRange([
                memory,
                cpu,
                SizingChecks.LogonRush(farm, configuration, plan),
                SizingChecks.LogonsOfDwells(configuration, plan),
            ]);
        }

        var sized = study.Configurations.Where(each => farms.Exists(farm => farm.Configuration == each.Name));
        own.Add(ProvisionalReason.Check(farms));
        own.AddRange(SizingChecks.LimitsNotChecked(sized, plan));

        var contenders = Contender.AllOf(study, farms, margin);
        var recommendation = Recommender.Choose(study, farms[0], contenders, plan);
        var findings = Finding.Merge([.. OfRuns(study), .. contenders.SelectMany(each => each.Findings), .. own]);
        var size = new FarmSize(farms, plan, study.Simulated, findings) { Recommendation = recommendation };
        return new SizingOutcome(plan, size, recommendation, Finding.Merge(own));
    }

    private static Farm Complete(
        Farm density,
        Configuration configuration,
        Study study,
        SizingPlan plan,
        Finding?[] ofLimits
    )
    {
        Finding?[] doubts = [.. study.Notes, .. Doubts.Of(configuration), .. ofLimits];
        var reasons = ProvisionalReason.Of(configuration, density.Density, doubts.OfType<Finding>());
        var farm = WithHosts(density, plan).Because([.. reasons]);
        return farm with
        {
            Confirm = SteadyRun.Command(density, configuration, study.IsExperiment),
            WithoutOutlier = WithoutOutlier(configuration, plan),
        };
    }

    private static WithoutOutlier? WithoutOutlier(Configuration configuration, SizingPlan plan)
    {
        if (RunAgreement.OutlierOf(configuration) is not { } outlier)
            return null;

        var density = Density.Of(configuration.Without(outlier), plan);
        if (density.Density < 1)
            return null;

        var farm = WithHosts(density, plan);
        return new WithoutOutlier(outlier.Name, farm.CapacityUsed, farm.Density, farm.Hosts, farm.Cost);
    }

    /// <summary>What a comparison of the same runs also says.</summary>
    private static IEnumerable<Finding?> OfRuns(Study study) =>
        [
            .. study.Notes,
            SuspectData.Mixed(study),
            .. study.Configurations.SelectMany(Doubts.Of),
            .. study.Configurations.Select(RunCounts.LeftOut),
            .. study.Configurations.Select(RunCounts.Warned),
        ];

    private static string? NoCapacity(Configuration configuration)
    {
        if (configuration.WithCapacity.Count > 0)
            return null;

        var refusal = $"No valid run of {configuration.Name} gives a capacity, so it cannot be sized.";
        if (configuration.Runs.FirstOrDefault(run => run.LeftOut is not null) is { } invalid)
            return $"{refusal} Run {invalid.Name} was left out: {invalid.LeftOut}";

        return configuration.Results.Count == 0
            ? $"{refusal} A results CSV needs a column 'capacity' or 'vsimax'."
            : refusal;
    }

    private static string? NoHostCount(Study study)
    {
        var reasons =
            from configuration in study.Configurations
            from run in configuration.WithCapacity
            where run.PhysicalHosts is null
            select $"Run {run.Name} of {configuration.Name} does not say how many physical hosts carried its load, "
                + "so there is no capacity for one host. Give --physical-hosts, or physical_hosts in the scenario.";
        return reasons.FirstOrDefault();
    }

    private static string NoRoom(Farm farm, Configuration configuration, SizingPlan plan) =>
        $"With {farm.DescribeLimit(plan)}, {configuration.Name} leaves room for less than one user on a host.";

    private static Farm WithHosts(Farm farm, SizingPlan plan)
    {
        if (plan.PeakUsers() is not { } peak)
            return farm;

        var hosts = (int)Rounding.Up(peak / farm.Density) + plan.Spares;
        return farm with
        {
            Hosts = hosts,
            Cost = hosts * plan.HostPrice,
            CostPerUser = hosts * plan.HostPrice / plan.Users,
        };
    }
}
