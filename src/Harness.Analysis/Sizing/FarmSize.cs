using System.Text.Json.Serialization;
using Harness.Analysis.Findings;

namespace Harness.Analysis.Sizing;

public enum DensityLimit
{
    Headroom,
    Cpu,
    Memory,
    Logon,
}

/// <summary>What ran out at capacity.</summary>
public sealed record Bottleneck(string Resource, string Evidence);

/// <summary>The farm for one configuration. All loads are for one physical host.</summary>
/// <param name="CapacityUsed">The figure that headroom is taken from: the interval's lower end, where there is one.</param>
public sealed record Farm(string Configuration, int ValidRuns, double CapacityUsed, int Density, DensityLimit Limit)
{
    /// <summary>The density if the capacity were at the interval's upper end.</summary>
    public int? DensityHigh { get; init; }

    /// <summary>With the spares. Absent when the number of users is not known.</summary>
    public int? Hosts { get; init; }

    public double? Cost { get; init; }

    public double? CostPerUser { get; init; }

    /// <summary>Against the reference.</summary>
    public int? ExtraHosts { get; init; }

    public double? ExtraCost { get; init; }

    public Bottleneck? Bottleneck { get; init; }

    public bool Provisional => ProvisionalBecause is not null;

    public string? ProvisionalBecause { get; init; }

    /// <summary>The command for a steady run at this density.</summary>
    public string? Confirm { get; init; }

    public string DescribeLimit(SizingPlan plan) =>
        Limit switch
        {
            DensityLimit.Cpu => $"CPU at {plan.MaxCpu:0%}",
            DensityLimit.Memory => $"memory at {plan.MaxMemory:0%}",
            DensityLimit.Logon => $"logons at {Say.Time(plan.MaxLogon?.TotalMilliseconds)}",
            _ => $"{plan.Headroom:0.#%} headroom",
        };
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

    public string Describe(Farm farm) =>
        $"{Say.Count(farm.Density, "user")} per host, set by {farm.DescribeLimit(Plan)}"
        + (
            farm.Hosts is { } hosts
                ? $": {Say.Count(hosts, "host")} for {Say.Count(Plan.Users!.Value, "user")}, {Say.Count(Plan.Spares, "spare")} included"
                : ""
        );
}
