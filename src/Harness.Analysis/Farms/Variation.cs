namespace Harness.Analysis.Farms;

/// <summary>One assumption of a farm, changed.</summary>
public sealed record Variation(string Change)
{
    public const double MostHeadroom = 0.95;

    public static Variation None { get; } = new("As planned");

    public double CapacityFactor { get; init; } = 1;

    public double UserFactor { get; init; } = 1;

    /// <summary>Added to the headroom, also to that during a failover.</summary>
    public double ExtraHeadroom { get; init; }

    /// <summary>Added to the spares, also to those during a failover.</summary>
    public int ExtraSpares { get; init; }

    /// <summary>Absent when it stays as planned.</summary>
    public Pooling? Pools { get; init; }

    /// <summary>Absent when it stays as planned.</summary>
    public Failover? Failover { get; init; }

    internal static IEnumerable<Variation> AllFor(FarmPlan plan)
    {
        yield return new("Hosts carry 20% fewer users") { CapacityFactor = 0.8 };
        yield return new("Hosts carry 10% fewer users") { CapacityFactor = 0.9 };
        yield return new("Hosts carry 10% more users") { CapacityFactor = 1.1 };
        yield return new("10% more users") { UserFactor = 1.1 };
        yield return new("25% more users") { UserFactor = 1.25 };
        yield return new("10 points more headroom") { ExtraHeadroom = 0.1 };
        if (plan.Headroom >= 0.1)
            yield return new("10 points less headroom") { ExtraHeadroom = -0.1 };
        yield return new("One more spare in each pool") { ExtraSpares = 1 };

        if (plan.Personas.Count > 1)
        {
            yield return plan.Pools == Pooling.Shared
                ? new("Separate pools") { Pools = Pooling.Separate }
                : new("Shared pools") { Pools = Pooling.Shared };
        }
        if (plan.Sites.Count > 1)
        {
            yield return plan.Failover == Farms.Failover.None
                ? new("Any one site may be lost") { Failover = Farms.Failover.Site }
                : new("No failover between sites") { Failover = Farms.Failover.None };
        }
    }

    internal double Headroom(double planned) => Math.Clamp(planned + ExtraHeadroom, 0, MostHeadroom);
}
