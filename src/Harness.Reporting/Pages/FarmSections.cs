using Harness.Analysis;
using Harness.Analysis.Branding;
using Harness.Analysis.Farms;

namespace Harness.Reporting.Pages;

/// <summary>The design of each site, its failure cases, the cost and the sensitivity.</summary>
internal static class FarmSections
{
    public static Section[] Of(FarmDesign farm)
    {
        var sites = farm.Sites.Select(site => new Section(site.Name, SiteBlocks.Design(farm, site))).ToArray();
        return
        [
            sites is [var only] ? Section.On(Topic.Design, only.Blocks) : Section.On(Topic.Design, [], sites),
            Section.On(Topic.Failures, SiteBlocks.Failures(farm)),
            Section.On(Topic.Cost, Cost(farm)),
            Section.On(Topic.Sensitivity, Sensitivity(farm)),
        ];
    }

    private static Block[] Cost(FarmDesign farm)
    {
        var currency = farm.Currency is { } given ? $" ({given})" : "";
        string[] head =
        [
            "Item",
            "Counted per",
            "Paid",
            "Active",
            "Spare",
            "Failover",
            "Quantity",
            $"Unit price{currency}",
            $"Total{farm.DescribePeriod()}{currency}",
        ];
        Table BillOf(SiteDesign site)
        {
            var lines = farm.Bill.Where(line => line.Site == site.Name).Select(Row);
            string[] total = ["All items", "", "", "", "", "", "", "", Say.Money(site.TotalCost)];
            var caption = farm.Sites.Count == 1 ? "Bill of materials" : $"Bill of materials for {site.Name}";
            return new Table(head, [.. lines, total], TextColumns: 3, caption) { HasTotal = true };
        }

        return [new Paragraph(Total(farm)), .. farm.Sites.Select(BillOf)];
    }

    private static string Total(FarmDesign farm)
    {
        if (farm.TotalCost is null)
            return "Not every host was given a price, so there is no total.";
        var total = $"The total is {Say.Money(farm.TotalCost, farm.Currency)}{farm.DescribePeriod()}";
        var perUser = $"{Say.Money(farm.TotalCostPerUser, farm.Currency)} for each of today's users";
        string?[] sentences =
        [
            $"{total}, or {perUser}.",
            farm.Provisional ? "It is provisional, as the number of hosts is." : null,
            farm.Currency is null ? "No currency was given." : null,
            farm.Plan.Items.Any(item => item.Per is Driver.User or Driver.ConcurrentUser)
                ? "What is bought per user includes the growth, and is counted once, at the user's own site."
                : null,
        ];
        return string.Join(' ', sentences.OfType<string>());
    }

    private static string[] Row(BillLine line) =>
        [
            line.Item,
            line.DescribeDriver(),
            line.DescribePayment(),
            Say.Number(line.Active),
            Say.Number(line.Spare),
            Say.Number(line.Failover),
            Say.Number(line.Quantity),
            Say.Price(line.UnitPrice),
            Say.Money(line.Total),
        ];

    private static Block[] Sensitivity(FarmDesign farm)
    {
        const string CostChange = "Change in cost";
        var cost = $"Total cost{farm.DescribePeriod()}";
        string Money(double? amount) => Say.Money(amount, farm.Currency);
        string[] Row(Sensitivity each) =>
            [
                each.Variation.Change,
                Say.Number(each.Hosts),
                Say.MoreOr("fewer", each.ExtraHosts, Say.Number(Math.Abs(each.ExtraHosts))),
                Money(each.TotalCost),
                each.ExtraCost is { } extra ? Say.MoreOr("less", extra, Money(Math.Abs(extra))) : Say.Missing,
            ];

        string[] planned = [Variation.None.Change, Say.Number(farm.Hosts), "", Money(farm.TotalCost), ""];
        var table = new Table(
            ["If", "Hosts", "Change in hosts", cost, CostChange],
            [planned, .. farm.Sensitivity.Select(Row)]
        );
        return
        [
            new Paragraph("Each row changes one assumption, and keeps the others."),
            table.WithoutIf(farm.TotalCost is null, cost).WithoutIf(farm.TotalCost is null, CostChange),
        ];
    }
}
