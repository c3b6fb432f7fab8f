namespace Harness.Analysis.Farms;

/// <summary>The hosts of one site that a set of personas shares.</summary>
/// <param name="Persona">Absent when all personas share it.</param>
/// <param name="Failover">Those that are needed only while another site is lost.</param>
/// <param name="SizedForLossOf">The site whose loss sets the number, if one does.</param>
public sealed record Pool(string? Persona, long Active, long Spare, long Failover, string? SizedForLossOf)
{
    public long Hosts => Active + Spare + Failover;
}

/// <summary>
/// From users to hosts. The workbook's formulas are these steps again, and a test holds the two together.
/// </summary>
internal sealed class FarmArithmetic(FarmPlan plan, IReadOnlyList<Persona> personas, Variation variation)
{
    public FarmPlan Plan => plan;

    public IReadOnlyList<Persona> Personas => personas;

    public bool HasFailover => (variation.Failover ?? plan.Failover) == Failover.Site;

    public bool HasRoomForAll => personas.All(persona => Math.Min(Density(persona), FailoverDensity(persona)) >= 1);

    /// <summary>Rounds up, but not a sum such as 0.1 + 0.2 + 0.7 that is a hair too large in binary.</summary>
    public static long RoundUp(double amount) => (long)Math.Ceiling(Math.Round(amount, 9));

    public int Density(Persona persona) =>
        persona.DensityWith(variation.Headroom(plan.Headroom), variation.CapacityFactor);

    public int FailoverDensity(Persona persona) =>
        persona.DensityWith(variation.Headroom(plan.FailoverHeadroom()), variation.CapacityFactor);

    /// <summary>A persona's users at a site, with their growth.</summary>
    public double Users(string site, Persona persona) =>
        plan.Sites[site].Users.GetValueOrDefault(persona.Name) * (1 + persona.Growth) * variation.UserFactor;

    public double Peak(string site, Persona persona) => Users(site, persona) * persona.Concurrency;

    /// <summary>The users that a site takes over when another is lost.</summary>
    public double TakenOver(string site, string lost, Persona persona) => ShareOf(site, lost) * Peak(lost, persona);

    public double PeakWithout(string site, string lost, Persona persona) =>
        Peak(site, persona) + TakenOver(site, lost, persona);

    /// <summary>The sites whose loss this one has to make up for.</summary>
    public IEnumerable<string> BackedBy(string site) =>
        HasFailover ? plan.Sites.Keys.Where(other => other != site) : [];

    /// <summary>The pools of a site. A pool that needs no host is left out.</summary>
    public List<Pool> Pools(string site)
    {
        var isShared = (variation.Pools ?? plan.Pools) == Pooling.Shared;
        var pools = isShared ? [PoolOf(site, owner: null)] : personas.Select(persona => PoolOf(site, persona.Name));
        return [.. pools.Where(pool => pool.Hosts > 0)];
    }

    public IReadOnlyList<Persona> Members(string? owner) =>
        [.. personas.Where(persona => owner is null || persona.Name == owner)];

    private Pool PoolOf(string site, string? owner)
    {
        var members = Members(owner);
        var active = RoundUp(members.Sum(persona => Peak(site, persona) / Density(persona)));
        var spare = active > 0 ? plan.Spares + variation.ExtraSpares : 0;

        var pool = new Pool(owner, active, spare, Failover: 0, SizedForLossOf: null);
        foreach (var lost in BackedBy(site))
        {
            var working = RoundUp(members.Sum(persona => PeakWithout(site, lost, persona) / FailoverDensity(persona)));
            var needed = working > 0 ? working + plan.FailoverSpares() + variation.ExtraSpares : 0;
            if (needed > pool.Hosts)
                pool = pool with { Failover = needed - active - spare, SizedForLossOf = lost };
        }

        return pool;
    }

    /// <summary>
    /// The share of a lost site's users that this site takes: in proportion to the remaining sites' own users.
    /// If only standby sites remain, they take equal shares.
    /// </summary>
    private double ShareOf(string site, string lost)
    {
        var left = plan.Sites.Where(each => each.Key != lost).Sum(each => (double)each.Value.AllUsers());
        return left > 0 ? plan.Sites[site].AllUsers() / left : 1.0 / (plan.Sites.Count - 1);
    }
}
