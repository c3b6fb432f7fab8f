using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Analysis.Saturation;
using Harness.Protocol.Settings;

namespace Harness.Analysis.Sizing;

/// <summary>What a farm has to carry. Shares are fractions.</summary>
public sealed record SizingPlan
{
    [Description("How many users the farm is for."), Range(1, 100_000_000)]
    public int? Users { get; init; }

    [Description("The share of them who are logged on at the peak."), Range(0.001, 1), Share]
    public double Concurrency { get; init; } = 1;

    [Description("The share by which their number will grow."), Range(0, 10), Share]
    public double Growth { get; init; }

    [Description("The share of the capacity that is kept free."), Range(0, 0.95), Share]
    public double Headroom { get; init; } = 0.2;

    [Description("Physical hosts that may be down while the rest carry everyone."), Range(0, 100_000)]
    public int Spares { get; init; } = 1;

    [Description("The price of one physical host, in any currency."), Range(0, 1e12)]
    public double? HostPrice { get; init; }

    [Description("The currency of the price, such as EUR.")]
    public string? Currency { get; init; }

    [
        Description("The most CPU that the session hosts, or the physical host, may use; 1 is no limit."),
        Range(0.01, 1),
        Share
    ]
    public double MaxCpu { get; init; } = 0.85;

    [
        Description("The most memory that the session hosts, or the physical host, may use; 1 is no limit."),
        Range(0.01, 1),
        Share
    ]
    public double MaxMemory { get; init; } = 0.9;

    [Description("The longest that the typical logon may take."), Range(0.001, 86_400)]
    public TimeSpan? MaxLogon { get; init; }

    [Description("The time within which all peak users log on."), Range(1, 86_400)]
    public TimeSpan? LogonWindow { get; init; }

    [
        Description(
            "The standard deviation between runs of one configuration, which the interval of a single run allows for. "
                + "The default is 0.03."
        ),
        Range(0, 0.5),
        Share
    ]
    public double? Spread { get; init; }

    public double AssumedSpread() => Spread ?? Capacity.UsualSpread;

    /// <returns>Null without a price.</returns>
    public string? DescribePrice()
    {
        if (HostPrice is null)
            return null;

        var price = $"One physical host costs {Say.Price(HostPrice, Currency)}.";
        return Currency is null ? $"{price} No currency was given." : price;
    }

    public double? PeakUsers() => Users * Concurrency * (1 + Growth);
}
