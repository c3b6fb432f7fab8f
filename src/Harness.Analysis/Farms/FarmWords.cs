namespace Harness.Analysis.Farms;

/// <summary>A farm's result in sentences, the same wherever it is shown.</summary>
internal static class FarmWords
{
    private const int MostSitesNamed = 4;

    public static string Answer(FarmDesign farm)
    {
        var plan = farm.Provisional ? "Plan provisionally" : "Plan";
        string?[] sentences =
        [
            $"{plan} for {Say.Count(farm.Hosts, "host")} for {Say.Count(farm.Users, "user")}{Where(farm)}.",
            Reserves(farm),
            Cost(farm),
            farm.Provisional ? $"This is provisional, because {farm.ProvisionalBecause}." : null,
        ];
        return string.Join(' ', sentences.OfType<string>());
    }

    public static IEnumerable<string> NotTested(FarmDesign farm)
    {
        var assumed = farm.Personas.Where(persona => persona.Basis == Basis.Assumed).ToList();
        if (assumed.Count > 0)
            yield return $"No run measured the capacity of {Say.All(assumed.Select(persona => persona.Name))}.";
        var simulated = farm.Personas.Where(persona => persona.Basis == Basis.Simulated).Select(each => each.Name);
        if (farm.Simulated)
            yield return $"The runs of {Say.All(simulated)} are simulated. No real host was measured for them.";
        if (farm.Plan.Pools == Pooling.Shared && farm.Sites.Any(site => site.Personas.Count > 1))
            yield return "Personas share hosts, and their loads are taken to add up. No run had them together.";
        if (farm.Personas.Any(persona => persona.Source is not null && persona.TestedHost.Cores is null))
            yield return "Not all runs describe their physical host. Check that it is the one that you buy.";
        yield return "The failure cases are worked out, with users spread evenly. No host or site was switched off.";
        yield return "Brokers, gateways, storage, profile servers and the network are not sized.";
        if (assumed.Count < farm.Personas.Count)
            yield return "Real users may cost more than the workload. Compare its CPU and memory with production.";
    }

    private static string Where(FarmDesign farm)
    {
        if (farm.Sites.Count == 1)
            return "";
        if (farm.Sites.Count > MostSitesNamed)
            return $" at {farm.Sites.Count} sites";

        var sites = farm.Sites.Select(site => $"{site.Hosts:#,0} at {site.Name}");
        return $": {Say.All(sites)}";
    }

    private static string Reserves(FarmDesign farm)
    {
        var spares = Say.Count(farm.Sites.Sum(site => site.Spare), "spare");
        if (farm.Plan.Failover == Failover.Site)
        {
            var extra = Say.Count(farm.Sites.Sum(site => site.Failover), "host");
            return $"That includes {spares}, and {extra} so that any one site may be lost.";
        }

        return farm.Sites.Count == 1
            ? $"That includes {spares}."
            : $"That includes {spares}, and no hosts for the loss of a site.";
    }

    private static string? Cost(FarmDesign farm)
    {
        if (farm.Cost is null)
            return null;

        var hosts = $"The hosts cost {Say.Money(farm.Cost, farm.Currency)}.";
        var total = Say.Money(farm.TotalCost, farm.Currency) + farm.DescribePeriod();
        return farm.Plan.Items.Count == 0 ? hosts : $"{hosts} With the other items, the total is {total}.";
    }
}
