namespace Harness.Analysis.Farms;

/// <summary>Works out one site's hosts, VMs, failure cases and cost.</summary>
internal sealed class SiteSizing(FarmArithmetic farm, string site)
{
    public SiteDesign Design(IReadOnlyList<BillLine> bill)
    {
        var pools = farm.Pools(site);
        var present = farm.Personas.Where(IsPresent).ToList();
        var active = pools.Sum(pool => pool.Active);
        var memoryGb = OverVms(present, vm => vm.MemoryGb);
        var largest = present.MaxBy(persona => MostUsers(persona) / persona.Density);
        var own = bill.Where(line => line.Site == site).ToList();
        return new SiteDesign(site, pools, present.ConvertAll(Describe))
        {
            PeakUsers = FarmArithmetic.RoundUp(present.Sum(persona => farm.Peak(site, persona))),
            MemoryGb = memoryGb,
            MemoryPerHostGb = active > 0 ? memoryGb / active : null,
            VcpusPerCore = active > 0 ? OverVms(present, vm => vm.Vcpus) / (active * Cores(present)) : null,
            Limit = largest?.Limit,
            SetBy = largest is null ? "no users" : SetBy(pools, largest, isAlone: present.Count == 1),
            Cases = [.. pools.SelectMany(pool => new LoadCases(farm, site, pool).All())],
            Cost = Bill.Sum(own.Where(line => line.IsHosts)),
            TotalCost = Bill.Sum(own),
        };
    }

    private bool IsPresent(Persona persona) => MostUsers(persona) > 0;

    private double MostUsers(Persona persona) =>
        farm.BackedBy(site)
            .Select(lost => farm.PeakWithout(site, lost, persona))
            .Append(farm.Peak(site, persona))
            .Max();

    private SitePersona Describe(Persona persona)
    {
        var peak = farm.Peak(site, persona);
        var vms = VmsFor(persona, peak, persona.Density);
        var inFailover = VmsFor(persona, MostUsers(persona), persona.FailoverDensity);
        return new SitePersona(
            persona.Name,
            Users: farm.Plan.Sites[site].Users.GetValueOrDefault(persona.Name),
            PeakUsers: FarmArithmetic.RoundUp(peak),
            HostsFilled: peak / persona.Density,
            Vms: vms,
            UsersPerVm: vms > 0 ? FarmArithmetic.RoundUp(peak / vms.Value) : null,
            VmsInFailover: farm.HasFailover && inFailover is { } most ? Math.Max(most, vms ?? 0) : null
        );
    }

    private static long? VmsFor(Persona persona, double users, int density)
    {
        if (persona.Vm.SingleUser || users == 0)
            return FarmArithmetic.RoundUp(users);
        return persona.Vm.PerHost is { } perHost ? FarmArithmetic.RoundUp(users / density * perHost.Value) : null;
    }

    private double? OverVms(List<Persona> present, Func<VmLayout, KnownFigure?> read)
    {
        var amounts = present
            .Where(persona => farm.Peak(site, persona) > 0)
            .Select(persona => VmsFor(persona, farm.Peak(site, persona), persona.Density) * read(persona.Vm)?.Value)
            .ToList();
        return amounts.Contains(null) ? null : amounts.Sum();
    }

    /// <summary>The cores of the host that is bought, or else of the one that every persona was tested on.</summary>
    private int? Cores(List<Persona> present)
    {
        var tested = present.Select(persona => persona.TestedHost.Cores).Distinct().ToList();
        return farm.Plan.HostAt(site).Cores ?? (tested is [var only] ? only : null);
    }

    private static string SetBy(List<Pool> pools, Persona largest, bool isAlone)
    {
        var limit = isAlone ? largest.SetBy : $"{largest.SetBy} for {largest.Name}, which fills the most hosts";
        var lost = pools.Select(pool => pool.SizedForLossOf).OfType<string>().Distinct().ToList();
        return lost.Count == 0 ? limit : $"the loss of {string.Join(" or ", lost)}; in normal use, {limit}";
    }
}
