using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Analysis.Farms;

public enum Failover
{
    None,

    /// <summary>When any one site is lost, the others share its users in proportion to their own.</summary>
    Site,
}

public enum Pooling
{
    Shared,

    /// <summary>Each persona has hosts and spares of its own.</summary>
    Separate,
}

/// <summary>A farm as its architect writes it down. Shares are fractions.</summary>
public sealed record FarmPlan
{
    private static readonly TimeSpan UsualReconnectWindow = TimeSpan.FromMinutes(15);

    [Description("The farm's name in reports. The default is the file's name.")]
    public string? Name { get; init; }

    [Description("The kinds of user, each with a capacity or with the runs that measured it."), Required]
    public IReadOnlyDictionary<string, PersonaPlan> Personas { get; init; } = new Dictionary<string, PersonaPlan>();

    [Description("The places that have hosts of their own, each with its users."), Required]
    public IReadOnlyDictionary<string, SitePlan> Sites { get; init; } = new Dictionary<string, SitePlan>();

    [Description("The share of the capacity that is kept free."), Range(0, 0.95), Share]
    public double Headroom { get; init; } = 0.2;

    [Description("Physical hosts that may be down, for each site, or for each separate pool."), Range(0, 100_000)]
    public int Spares { get; init; } = 1;

    [Description("With 'site', the farm gets enough hosts to carry everyone when any one site is lost.")]
    public Failover Failover { get; init; }

    [Description("With 'separate', each persona has hosts and spares of its own.")]
    public Pooling Pools { get; init; }

    [Description("The headroom and the spares while a site is lost. By default they are the usual ones.")]
    public FailoverMargins DuringFailover { get; init; } = new();

    [Description("The share of the users who are logged on at the peak."), Range(0.001, 1), Share]
    public double Concurrency { get; init; } = 1;

    [Description("The share by which their number will grow."), Range(0, 10), Share]
    public double Growth { get; init; }

    [Description("The price of one physical host."), Range(0, 1e12)]
    public double? HostPrice { get; init; }

    [Description("The currency of all prices, such as EUR.")]
    public string? Currency { get; init; }

    [Description("The physical host that will be bought.")]
    public HostModel Host { get; init; } = new();

    [Description("For how many years the yearly items are paid."), Range(1, 50)]
    public int Years { get; init; } = 3;

    [Description("What else is bought, such as licences.")]
    public IReadOnlyList<PricedItem> Items { get; init; } = [];

    [Description("The most CPU that hosts may use. The default is that of the runs' scenario."), Range(0.01, 1), Share]
    public double? MaxCpu { get; init; }

    [Description("The most memory that hosts may use. The default is that of the runs' scenario.")]
    [Range(0.01, 1), Share]
    public double? MaxMemory { get; init; }

    [Description("The longest that the typical logon may take."), Range(0.001, 86_400)]
    public TimeSpan? MaxLogon { get; init; }

    [Description("The time within which all peak users log on."), Range(1, 86_400)]
    public TimeSpan? LogonWindow { get; init; }

    [Description("The time in which users of a lost host or site log on again. The default is logon_window, or 15m.")]
    [Range(1, 86_400)]
    public TimeSpan? ReconnectWindow { get; init; }

    public double FailoverHeadroom() => DuringFailover.Headroom ?? Headroom;

    public int FailoverSpares() => DuringFailover.Spares ?? Spares;

    public TimeSpan TimeToReconnect() => ReconnectWindow ?? LogonWindow ?? UsualReconnectWindow;

    public double? HostPriceAt(string site) => Sites[site].HostPrice ?? HostPrice;

    /// <summary>A site that names a host has that one whole, and takes nothing from the farm's.</summary>
    public HostModel HostAt(string site) => Sites[site].Host ?? Host;
}

public sealed record FailoverMargins
{
    [Description("The share of the capacity that is kept free while a site is lost."), Range(0, 0.95), Share]
    public double? Headroom { get; init; }

    [Description("Physical hosts that may be down while a site is lost."), Range(0, 100_000)]
    public int? Spares { get; init; }
}

public sealed record PersonaPlan
{
    [Description("The users at which one physical host saturates."), Range(1, 1_000_000)]
    public double? Capacity { get; init; }

    [Description("An experiment, a results CSV, or runs with commas between, in place of a capacity.")]
    public string? From { get; init; }

    [Description("Which configuration of the runs in 'from' to use.")]
    public string? Configuration { get; init; }

    [Description("How many servers carried the load, for runs that do not say."), Range(1, 10_000)]
    public int? PhysicalHosts { get; init; }

    [Description("The share of these users who are logged on at the peak."), Range(0.001, 1), Share]
    public double? Concurrency { get; init; }

    [Description("The share by which their number will grow."), Range(0, 10), Share]
    public double? Growth { get; init; }

    [Description("The persona's VMs, if its runs did not record them.")]
    public VmModel Vm { get; init; } = new();
}

public sealed record VmModel
{
    [Description("The VMs on a physical host that has only this persona."), Range(1, 10_000)]
    public int? PerHost { get; init; }

    [Description("The vCPUs of one VM."), Range(1, 1024)]
    public int? Vcpus { get; init; }

    [Description("The memory of one VM."), Bytes, Range((double)(1L << 30), 1L << 46)]
    public long? Memory { get; init; }
}

public sealed record SitePlan
{
    [Description("The users of each persona. A standby site has none."), Range(0, 10_000_000)]
    public IReadOnlyDictionary<string, int> Users { get; init; } = new Dictionary<string, int>();

    [Description("This site's physical host, in place of the farm's.")]
    public HostModel? Host { get; init; }

    [Description("The price of one physical host at this site."), Range(0, 1e12)]
    public double? HostPrice { get; init; }

    public int AllUsers() => Users.Values.Sum();
}

public sealed record HostModel
{
    [Description("Its name in the bill of materials.")]
    public string? Model { get; init; }

    [Description("Its physical cores, over all sockets."), Range(1, 10_000)]
    public int? Cores { get; init; }

    [Description("Its memory."), Bytes, Range((double)(1L << 30), 1L << 46)]
    public long? Memory { get; init; }

    public double? MemoryGb() => Memory / (double)(1 << 30);
}

/// <summary>What the quantity of an item follows.</summary>
public enum Driver
{
    Site,
    Host,
    Core,
    User,
    ConcurrentUser,
}

public sealed record PricedItem
{
    [Description("Its name in the bill of materials."), Required]
    public string Name { get; init; } = "";

    [Description("One is bought for each site, host, core, user or concurrent_user."), Required]
    public Driver Per { get; init; }

    [Description("The price of one."), Required, Range(0, 1e12)]
    public double Price { get; init; }

    [Description("Whether the price is paid again each year.")]
    public bool Yearly { get; init; }
}
