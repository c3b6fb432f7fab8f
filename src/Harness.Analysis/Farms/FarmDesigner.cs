using Harness.Analysis.Comparisons;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;
using Harness.Protocol;

namespace Harness.Analysis.Farms;

public static class FarmDesigner
{
    /// <summary>The name of the one site of a sizing that has no farm file.</summary>
    private const string OnlySite = "main";

    /// <param name="sources">The runs of each persona that has no capacity, by the persona's name.</param>
    /// <exception cref="BadInputException">A persona cannot be sized.</exception>
    public static FarmDesign Design(FarmPlan plan, IReadOnlyDictionary<string, Comparison> sources)
    {
        Persona Of(string name) =>
            sources.TryGetValue(name, out var source)
                ? Personas.Measured(name, plan, source)
                : Personas.Assumed(name, plan);

        var farm = Arrange(plan, [.. plan.Personas.Keys.Select(Of)]);
        var used = farm.Personas.Where(persona => FarmChecks.HasUsers(plan, persona)).ToList();
        var ofFarm = FarmChecks.Of(farm).ToList();
        var doubts = Doubts.Join(DoubtsOf(used).Concat(Doubts.Reasons(ofFarm)));
        return farm with
        {
            ProvisionalBecause = doubts,
            Findings = Finding.Merge([
                FarmChecks.Provisional(doubts),
                .. ofFarm,
                .. used.SelectMany(each => each.Findings),
            ]),
        };
    }

    /// <summary>The recommended configuration of a comparison, as a farm of one persona at one site.</summary>
    /// <returns>Null without a number of users or a density.</returns>
    public static FarmDesign? OfRecommended(Comparison comparison)
    {
        var sizing = comparison.Sizing.Plan;
        var recommendation = comparison.Recommendation;
        if (sizing.Users is not { } users || recommendation.Farm?.Configuration is not { } name)
            return null;

        var site = new SitePlan { Users = new Dictionary<string, int> { [name] = users } };
        var plan = new FarmPlan
        {
            Name = comparison.Name,
            Personas = new Dictionary<string, PersonaPlan> { [name] = new() },
            Sites = new Dictionary<string, SitePlan> { [OnlySite] = site },
            Headroom = sizing.Headroom,
            Spares = sizing.Spares,
            Concurrency = sizing.Concurrency,
            Growth = sizing.Growth,
            HostPrice = sizing.HostPrice,
            Currency = sizing.Currency,
            LogonWindow = sizing.LogonWindow,
            MaxCpu = sizing.MaxCpu,
            MaxMemory = sizing.MaxMemory,
            MaxLogon = sizing.MaxLogon,
        };
        var farm = Arrange(plan, [Personas.Of(name, plan, comparison, recommendation, sizing)]);
        return farm with
        {
            ProvisionalBecause = recommendation.ProvisionalBecause,
            Findings = Finding.Merge([.. comparison.SizingFindings, .. comparison.Findings]),
        };
    }

    private static FarmDesign Arrange(FarmPlan plan, List<Persona> personas)
    {
        var arithmetic = new FarmArithmetic(plan, personas, Variation.None);
        var bill = Bill.Of(arithmetic);
        var farm = new FarmDesign(plan.Name ?? "farm", plan)
        {
            Personas = personas,
            Bill = bill,
            Sites = [.. plan.Sites.Keys.Select(site => new SiteSizing(arithmetic, site).Design(bill))],
        };
        var varied = Variation.AllFor(plan).Select(variation => Vary(farm, variation));
        return farm with { Sensitivity = [.. varied.OfType<Sensitivity>()] };
    }

    /// <returns>Null when the change leaves a persona no room on a host.</returns>
    private static Sensitivity? Vary(FarmDesign farm, Variation variation)
    {
        var arithmetic = new FarmArithmetic(farm.Plan, farm.Personas, variation);
        if (!arithmetic.HasRoomForAll)
            return null;

        var bill = Bill.Of(arithmetic);
        var hosts = bill.Where(line => line.IsHosts).Sum(line => line.Quantity);
        var cost = Bill.Sum(bill);
        return new Sensitivity(variation, hosts, hosts - farm.Hosts, cost, cost - farm.TotalCost);
    }

    private static IEnumerable<string> DoubtsOf(List<Persona> personas) =>
        from persona in personas
        where persona.ProvisionalBecause is not null
        group persona.Name by persona.ProvisionalBecause into alike
        select $"for {Say.All(alike)}, {alike.Key}";
}
