using System.Diagnostics;
using System.Text.Json.Serialization;

namespace Harness.Analysis.Farms;

/// <summary>One item at one site. What does not follow the hosts counts as active.</summary>
public sealed record BillLine(string Site, string Item, Driver Per, long Active, long Spare, long Failover)
{
    public long Quantity => Active + Spare + Failover;

    /// <summary>Absent for hosts that were given no price.</summary>
    public double? UnitPrice { get; init; }

    public string? Currency { get; init; }

    public bool Yearly { get; init; }

    /// <summary>The price of the whole quantity, over all the years. Absent without a unit price.</summary>
    public double? Total { get; init; }

    /// <summary>It is the line of the physical hosts themselves.</summary>
    [JsonIgnore]
    public bool IsHosts { get; init; }

    public static string Describe(Driver driver) => Say.Word(driver).Replace('-', ' ');

    public string DescribeDriver() => Describe(Per);

    public string DescribePayment() => Yearly ? "yearly" : "one-off";
}

internal static class Bill
{
    public static List<BillLine> Of(FarmArithmetic farm) =>
        [.. farm.Plan.Sites.Keys.SelectMany(site => At(farm, site))];

    /// <returns>Null when a price is missing, since a sum without it would be too low.</returns>
    public static double? Sum(IEnumerable<BillLine> lines)
    {
        var totals = lines.Select(line => line.Total).ToList();
        return totals.Contains(null) ? null : totals.Sum();
    }

    private static IEnumerable<BillLine> At(FarmArithmetic farm, string site)
    {
        var plan = farm.Plan;
        var pools = farm.Pools(site);
        var host = plan.HostAt(site);

        BillLine OfHosts(string item, Driver per, int each) =>
            new(
                site,
                item,
                per,
                each * pools.Sum(pool => pool.Active),
                each * pools.Sum(pool => pool.Spare),
                each * pools.Sum(pool => pool.Failover)
            );

        BillLine OfUsers(PricedItem item, Func<string, Persona, double> count)
        {
            var users = FarmArithmetic.RoundUp(farm.Personas.Sum(persona => count(site, persona)));
            return new(site, item.Name, item.Per, users, Spare: 0, Failover: 0);
        }

        BillLine Priced(BillLine line, double? price, bool yearly)
        {
            var payments = yearly ? plan.Years : 1;
            return line with
            {
                UnitPrice = price,
                Currency = plan.Currency,
                Yearly = yearly,
                Total = line.Quantity == 0 ? 0 : line.Quantity * price * payments,
            };
        }

        var hosts = OfHosts(host.Model ?? "Physical host", Driver.Host, each: 1) with { IsHosts = true };
        yield return Priced(hosts, plan.HostPriceAt(site), yearly: false);
        foreach (var item in plan.Items)
        {
            var line = item.Per switch
            {
                Driver.Site => new BillLine(site, item.Name, item.Per, Active: 1, Spare: 0, Failover: 0),
                Driver.Host => OfHosts(item.Name, item.Per, each: 1),
                Driver.Core => OfHosts(item.Name, item.Per, host.Cores!.Value),
                Driver.User => OfUsers(item, farm.Users),
                Driver.ConcurrentUser => OfUsers(item, farm.Peak),
                _ => throw new UnreachableException($"Nothing is counted per {item.Per}."),
            };
            yield return Priced(line, item.Price, item.Yearly);
        }
    }
}
