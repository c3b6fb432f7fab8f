using System.Text.Json.Serialization;
using Harness.Analysis.Sizing;

namespace Harness.Analysis.Farms;

/// <summary>One persona at one site.</summary>
/// <param name="HostsFilled">Its peak over its density. A pool's active hosts are the sum of these, rounded up.</param>
/// <param name="VmsInFailover">The most that it needs while another site is lost.</param>
public sealed record SitePersona(
    string Name,
    int Users,
    long PeakUsers,
    double HostsFilled,
    long? Vms,
    long? UsersPerVm,
    long? VmsInFailover
);

/// <summary>What one site needs. A figure that rests on something unknown is absent.</summary>
public sealed record SiteDesign(string Name, IReadOnlyList<Pool> Pools, IReadOnlyList<SitePersona> Personas)
{
    [JsonPropertyOrder(-1)]
    public long Hosts => Pools.Sum(pool => pool.Hosts);

    public long Active => Pools.Sum(pool => pool.Active);

    public long Spare => Pools.Sum(pool => pool.Spare);

    public long Failover => Pools.Sum(pool => pool.Failover);

    public int Users => Personas.Sum(persona => persona.Users);

    public long PeakUsers { get; init; }

    /// <summary>The VMs that the site needs when all is well.</summary>
    public long? Vms => Personas.All(persona => persona.Vms is not null) ? Personas.Sum(persona => persona.Vms) : null;

    /// <summary>The memory of those VMs together.</summary>
    public double? MemoryGb { get; init; }

    /// <summary>The memory of those VMs, divided by the active hosts.</summary>
    public double? MemoryPerHostGb { get; init; }

    /// <summary>The vCPUs of those VMs, divided by the cores of the active hosts.</summary>
    public double? VcpusPerCore { get; init; }

    /// <summary>What sets the density of the persona that fills the most hosts.</summary>
    public DensityLimit? Limit { get; init; }

    /// <summary>What sets the number of hosts, in words.</summary>
    public string SetBy { get; init; } = "";

    public IReadOnlyList<LoadCase> Cases { get; init; } = [];

    /// <summary>The cost of its hosts.</summary>
    public double? Cost { get; init; }

    /// <summary>The cost of its hosts and its other items, over all the years.</summary>
    public double? TotalCost { get; init; }

    /// <summary>A site that takes over another's users must have the VMs for them too.</summary>
    public string DescribeVms()
    {
        var inFailover = Personas.Sum(persona => persona.VmsInFailover);
        var usual = Say.Number(Vms);
        return inFailover > Vms ? $"{usual} (up to {Say.Number(inFailover)} with a site down)" : usual;
    }

    public string DescribeHosts()
    {
        var failover = Failover > 0 ? $", {Failover:#,0} for failover" : "";
        return $"{Active:#,0} active, {Spare:#,0} spare{failover}";
    }
}
