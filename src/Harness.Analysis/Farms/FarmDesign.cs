using System.Text.Json.Serialization;
using Harness.Analysis.Findings;

namespace Harness.Analysis.Farms;

/// <summary>What a farm comes to when one assumption changes.</summary>
public sealed record Sensitivity(
    Variation Variation,
    long Hosts,
    long ExtraHosts,
    double? TotalCost,
    double? ExtraCost
);

/// <summary>A sized farm. As JSON it is what <c>size --farm</c> prints, so its property names are a promise.</summary>
public sealed record FarmDesign(string Name, [property: JsonIgnore] FarmPlan Plan)
{
    public string Answer => FarmWords.Answer(this);

    public long Hosts => Sites.Sum(site => site.Hosts);

    /// <summary>The cost of the hosts. Absent when a site has no price.</summary>
    public double? Cost => Farms.Bill.Sum(Bill.Where(line => line.IsHosts));

    /// <summary>The cost of the hosts and the other items, over all the years.</summary>
    public double? TotalCost => Farms.Bill.Sum(Bill);

    /// <summary>The total cost divided by today's users.</summary>
    public double? TotalCostPerUser => TotalCost / Users;

    public string? Currency => Plan.Currency;

    public int Years => Plan.Years;

    public long Users => Sites.Sum(site => (long)site.Users);

    public long PeakUsers => Sites.Sum(site => site.PeakUsers);

    public bool Provisional => ProvisionalBecause is not null;

    public string? ProvisionalBecause { get; init; }

    public bool Simulated => Personas.Any(persona => persona.Basis == Basis.Simulated);

    public IReadOnlyList<SiteDesign> Sites { get; init; } = [];

    public IReadOnlyList<Persona> Personas { get; init; } = [];

    public IReadOnlyList<BillLine> Bill { get; init; } = [];

    public IReadOnlyList<Sensitivity> Sensitivity { get; init; } = [];

    /// <summary>What the design takes for granted, in words.</summary>
    public IReadOnlyList<string> NotTested => [.. FarmWords.NotTested(this)];

    public IReadOnlyList<Finding> Findings { get; init; } = [];

    /// <summary>Such as "over 3 years", or nothing when no item is yearly.</summary>
    public string DescribePeriod() => Plan.Items.Any(item => item.Yearly) ? $" over {Say.Count(Years, "year")}" : "";
}
