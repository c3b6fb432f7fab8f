using System.Text.Json.Serialization;
using Harness.Analysis.Comparisons.Findings;
using Harness.Analysis.Findings;

namespace Harness.Analysis.Sizing;

public enum DensityLimit
{
    Headroom,
    Cpu,
    Memory,
    Logon,
}

/// <summary>What ran out first.</summary>
public sealed record Bottleneck(string Resource, string Evidence);

/// <summary>The farm for one configuration. All loads are for one physical host.</summary>
/// <param name="CapacityUsed">
/// The figure that headroom is taken from: the interval's lower end, where there is one.
/// </param>
public sealed record Farm(string Configuration, int ValidRuns, double CapacityUsed, int Density, DensityLimit Limit)
{
    /// <summary>The density if the capacity were at the interval's upper end.</summary>
    public int? DensityHigh { get; init; }

    /// <summary>
    /// The spread between runs that the capacity used allows for. Absent unless it comes from one run's interval.
    /// </summary>
    public double? AssumedSpread { get; init; }

    /// <summary>The physical hosts, with the spares. Absent when the number of users is not known.</summary>
    public int? Hosts { get; init; }

    public double? Cost { get; init; }

    public double? CostPerUser { get; init; }

    /// <summary>The hosts beyond those of the reference. Absent when the two were not measured alike.</summary>
    public int? ExtraHosts { get; init; }

    public double? ExtraCost { get; init; }

    public Bottleneck? Bottleneck { get; init; }

    public bool Provisional => ProvisionalBecause is not null;

    public string? ProvisionalBecause { get; init; }

    /// <summary>The command for a steady run at this density.</summary>
    public string? Confirm { get; init; }

    /// <summary>Present when one run lies far from the others.</summary>
    public WithoutOutlier? WithoutOutlier { get; init; }

    /// <summary>The limit in words, where <see cref="Limit"/> alone does not tell which counter met it.</summary>
    internal string? SetBy { get; init; }

    /// <summary>
    /// The first limit on CPU, memory or logon time that the runs met, also if the headroom comes first.
    /// </summary>
    internal LoadLimit? TightestResource { get; init; }

    internal bool IsSetByPhysicalMemory { get; init; }

    internal IReadOnlyList<ProvisionalReason> Reasons { get; private init; } = [];

    public string DescribeLimit(SizingPlan plan) => SetBy ?? ResourceLimits.SetBy(Limit, plan);

    internal string Describe(SizingPlan plan)
    {
        var density = $"{Say.Count(Density, "user")} per host, set by {DescribeLimit(plan)}";
        if (Hosts is not { } hosts)
            return density;

        var users = Say.Count(plan.Users!.Value, "user");
        return $"{density}: {Say.Count(hosts, "host")} for {users}, {Say.Count(plan.Spares, "spare")} included";
    }

    internal Farm Because(IReadOnlyList<ProvisionalReason> reasons) =>
        this with
        {
            Reasons = reasons,
            ProvisionalBecause = Doubts.Join(reasons.Select(each => each.Clause)),
        };

    internal Farm Against(Farm reference) =>
        this with
        {
            ExtraHosts = Hosts - reference.Hosts,
            ExtraCost = Cost - reference.Cost,
        };
}

/// <summary>What a farm comes to when one run is left out.</summary>
public sealed record WithoutOutlier(string Run, double CapacityUsed, int Density, int? Hosts, double? Cost)
{
    public string Describe()
    {
        var hosts = Hosts is { } count ? $" and {Say.Count(count, "host")}" : "";
        return $"Without run {Run}, it is {Say.Count(Density, "user")} per host{hosts}.";
    }
}

/// <summary>What <c>size</c> prints. The figures at the top are those of the first configuration.</summary>
public sealed record FarmSize(
    IReadOnlyList<Farm> Configurations,
    SizingPlan Plan,
    bool Simulated,
    IReadOnlyList<Finding> Findings
)
{
    [JsonPropertyOrder(-1)]
    public int Density => Configurations[0].Density;

    [JsonPropertyOrder(-1)]
    public int? Hosts => Configurations[0].Hosts;

    [JsonPropertyOrder(-1)]
    public DensityLimit Limit => Configurations[0].Limit;

    [JsonPropertyOrder(-1)]
    public bool Provisional => Configurations[0].Provisional;

    public double? Cost => Configurations[0].Cost;

    public double? CostPerUser => Configurations[0].CostPerUser;

    public string? Confirm => Configurations[0].Confirm;

    /// <summary>The name of a configuration.</summary>
    [JsonPropertyOrder(-1)]
    public string? Recommended => Recommendation?.Configuration;

    [JsonPropertyOrder(-1)]
    public Recommendation? Recommendation { get; init; }

    public string Describe(Farm farm) => farm.Describe(Plan);
}
