using System.Text.Json.Serialization;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;

namespace Harness.Analysis.Farms;

/// <summary>Where a figure comes from.</summary>
public enum Basis
{
    Measured,

    /// <summary>From runs of the model.</summary>
    Simulated,

    /// <summary>Typed into the farm's file.</summary>
    Assumed,
}

public sealed record KnownFigure(double Value, Basis Basis);

/// <summary>The session hosts of one persona. A figure that is not known is absent.</summary>
/// <param name="PerHost">Absent too for single-user desktops, of which there is one for each user.</param>
public sealed record VmLayout(KnownFigure? PerHost, KnownFigure? Vcpus, KnownFigure? MemoryGb, bool SingleUser);

/// <summary>A kind of user. All loads are for one physical host.</summary>
/// <param name="Capacity">The figure that headroom is taken from: for runs, the lower end of their interval.</param>
public sealed record Persona(string Name, Basis Basis, double Capacity, int Density, DensityLimit Limit, string SetBy)
{
    /// <summary>Some of its runs never saturated, so a host may carry more.</summary>
    public bool LowerBound { get; init; }

    /// <summary>The density while a site is lost.</summary>
    public int FailoverDensity { get; init; }

    /// <summary>The load at which the runs met a limit on CPU, memory or logon time, if they did.</summary>
    public double? ResourceLimit { get; init; }

    public double Concurrency { get; init; }

    public double Growth { get; init; }

    public required VmLayout Vm { get; init; }

    /// <summary>Absent for an assumed capacity.</summary>
    public string? Configuration { get; init; }

    public int ValidRuns { get; init; }

    /// <summary>The logons a minute on one physical host, while the capacity was measured.</summary>
    public double? TestedLogonsPerMinute { get; init; }

    public Bottleneck? Bottleneck { get; init; }

    public string? ProvisionalBecause { get; init; }

    /// <summary>The side-channel protection that its runs lacked.</summary>
    public string? GivesUp { get; init; }

    /// <summary>The command for a steady run at its density.</summary>
    public string? Confirm { get; init; }

    /// <summary>The runs behind it, with the other configurations that were tested beside them.</summary>
    [JsonIgnore]
    public Comparison? Source { get; init; }

    /// <summary>The physical host of its runs, as far as they tell.</summary>
    [JsonIgnore]
    public HostModel TestedHost { get; init; } = new();

    /// <summary>ESXi's scheduler in its runs, as far as they tell.</summary>
    internal string? TestedScheduler { get; init; }

    internal IReadOnlyList<Finding> Findings { get; init; } = [];

    public string DescribeCapacity() => (LowerBound ? "at least " : "") + Say.Load(Capacity);

    /// <param name="factor">Scales the capacity and the resources' limit alike.</param>
    internal int DensityWith(double headroom, double factor = 1)
    {
        var load = Math.Min(Capacity * (1 - headroom), ResourceLimit ?? double.PositiveInfinity);
        return (int)Say.Whole(load * factor);
    }
}
