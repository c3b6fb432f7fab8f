using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;
using Harness.Protocol;

namespace Harness.Analysis.Farms;

/// <summary>
/// Works out a persona from a number or from runs, with the same density that <c>size</c> gives them.
/// </summary>
internal static class Personas
{
    public static Persona Assumed(string name, FarmPlan plan)
    {
        var sizing = new SizingPlan { Headroom = plan.Headroom };
        var farm = Density.OfNumber(plan.Personas[name].Capacity!.Value, sizing);
        var persona = Of(name, Basis.Assumed, farm, plan, sizing, TestedMachines.None);
        return persona with { ProvisionalBecause = ProvisionalReason.GivenNumber.Clause };
    }

    /// <exception cref="BadInputException">The runs allow no density.</exception>
    public static Persona Measured(string name, FarmPlan plan, Comparison source)
    {
        var named = NamedConfiguration(name, plan.Personas[name], source.Study);
        var ownStudy = named is null ? source.Study : Alone(source.Study, named);
        var usual = ownStudy.Sizing;
        var sizing = new SizingPlan
        {
            Headroom = plan.Headroom,
            MaxCpu = plan.MaxCpu ?? usual.MaxCpu,
            MaxMemory = plan.MaxMemory ?? usual.MaxMemory,
            MaxLogon = plan.MaxLogon ?? usual.MaxLogon,
        };

        var chosen = named is null ? Size(name, source.Study, sizing, source.Margin).Recommendation : null;
        var configuration = named ?? source.Study.Configurations.First(each => each.Name == chosen!.Configuration);
        var size = Size(name, Alone(source.Study, configuration), sizing, source.Margin);
        var persona = Of(name, plan, source, chosen ?? size.Recommendation!, sizing);

        var choice = chosen is null ? null : Chosen(name, configuration.Name, source.Study);
        var whose = configuration.Name == name ? "" : $"Persona {name}: ";
        var ofRuns = size
            .Findings.Where(finding => finding.Id != ProvisionalReason.Id)
            .Select(finding => finding with { Message = whose + finding.Message });
        string?[] doubts = [persona.ProvisionalBecause, choice?.Doubt];
        return persona with
        {
            ProvisionalBecause = Doubts.Join(doubts.OfType<string>()),
            Findings = [.. ofRuns.Append(choice).OfType<Finding>(), .. persona.Findings],
        };
    }

    /// <param name="recommendation">Its <see cref="Recommendation.Farm"/> must be present.</param>
    public static Persona Of(
        string name,
        FarmPlan plan,
        Comparison source,
        Recommendation recommendation,
        SizingPlan sizing
    )
    {
        var farm = recommendation.Farm!;
        var configuration = source.Study.Configurations.First(each => each.Name == farm.Configuration);
        var machines = TestedMachines.Of(configuration);
        var persona = Of(name, machines.Basis, farm, plan, sizing, machines);
        var otherVms = machines.Contradiction(name, plan.Personas[name].Vm);
        string?[] doubts = [recommendation.ProvisionalBecause, otherVms?.Doubt];
        return persona with
        {
            Source = source,
            Configuration = farm.Configuration,
            ValidRuns = farm.ValidRuns,
            LowerBound = !configuration.WithCapacity.TrueForAll(run => run.HasSaturated),
            TestedScheduler = SideChannelProtection.SchedulerOf(configuration),
            TestedLogonsPerMinute = SizingChecks.TestedPace(configuration),
            Bottleneck = farm.Bottleneck,
            ProvisionalBecause = Doubts.Join(doubts.OfType<string>()),
            GivesUp = SideChannelProtection.Of(configuration).Lack(farm.Configuration),
            Confirm = farm.Confirm,
            Findings = otherVms is null ? [] : [otherVms],
        };
    }

    private static Persona Of(
        string name,
        Basis basis,
        Farm farm,
        FarmPlan plan,
        SizingPlan sizing,
        TestedMachines machines
    )
    {
        var own = plan.Personas[name];
        var persona = new Persona(name, basis, farm.CapacityUsed, farm.Density, farm.Limit, farm.DescribeLimit(sizing))
        {
            ResourceLimit = farm.TightestResource?.Load,
            Concurrency = own.Concurrency ?? plan.Concurrency,
            Growth = own.Growth ?? plan.Growth,
            Vm = machines.LayoutWith(own.Vm),
            TestedHost = machines.Host,
        };
        var failoverDensity = persona.DensityWith(plan.FailoverHeadroom());
        if (Math.Min(persona.Density, failoverDensity) < 1)
            throw new BadInputException(
                $"With its headroom, persona {name} leaves room for less than one user on a host."
            );
        return persona with { FailoverDensity = failoverDensity };
    }

    /// <returns>Null when it is left to the recommendation.</returns>
    private static Configuration? NamedConfiguration(string persona, PersonaPlan plan, Study study)
    {
        var name = plan.Configuration ?? persona;
        var found = study.Configurations.FirstOrDefault(each =>
            each.Name.Equals(name, StringComparison.OrdinalIgnoreCase)
        );
        if (found is null && plan.Configuration is not null)
        {
            var known = Say.List(study.Configurations.Select(each => each.Name), most: 20);
            throw new BadInputException(
                $"Persona {persona}: {study.Name} has no configuration '{name}'. It has {known}."
            );
        }

        return found ?? (study.Configurations is [var only] ? only : null);
    }

    private static Study Alone(Study study, Configuration configuration) =>
        study with
        {
            Configurations = [configuration with { Decision = null }],
            Ruling = null,
        };

    private static FarmSize Size(string persona, Study study, SizingPlan sizing, double margin)
    {
        var outcome = FarmSizing.Attempt(study, sizing, margin);
        if (outcome.Recommendation.NotSizedBecause is { } why)
            throw new BadInputException($"Persona {persona} cannot be sized. {why}");
        return outcome.Size!;
    }

    private static Finding Chosen(string persona, string configuration, Study study) =>
        Finding.Warning(
            "configuration-chosen",
            $"Persona {persona} names none of the {study.Configurations.Count} configurations of {study.Name}, "
                + $"so it rests on the recommended one, {configuration}.",
            "Give the persona a configuration."
        ) with
        {
            Doubt = $"no configuration was named, so {configuration} was taken",
        };
}
