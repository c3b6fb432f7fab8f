using System.Diagnostics;
using ClosedXML.Excel;
using Harness.Analysis;
using Harness.Analysis.Farms;

namespace Harness.Reporting.Data.FarmWorkbook;

/// <summary>A farm as sheets that calculate: its inputs, sizing, failover, bill and sensitivity.</summary>
internal sealed class FarmSheets(XLWorkbook workbook, FarmDesign farm)
{
    // The columns of the bill.
    private const int BillActive = 5;
    private const int BillFailover = 7;
    private const int BillQuantity = 8;
    private const int BillUnitPrice = 9;
    private const int BillPayment = 10;
    private const int BillTotal = 11;

    // The columns of the sensitivity.
    private const int VariedHosts = 2;
    private const int VariedCost = 4;
    private const int CapacityFactor = 6;
    private const int UserFactor = 7;
    private const int ExtraHeadroom = 8;
    private const int ExtraSpares = 9;
    private const int VariedPools = 10;
    private const int VariedFailover = 11;

    private string InCurrency => farm.Currency is { } currency ? $" ({currency})" : "";

    public void Write()
    {
        var summary = Sheet("summary", farm.Name);
        var inputs = new InputSheet(Sheet("inputs", "Inputs"), farm);
        var sizing = Sheet("sizing", "Sizing");
        var failover = Sheet("failover", "Failover");
        failover.Note("The hosts on this sheet count only while the input Failover is site.");
        var hosts = new HostFormulas(inputs, new RuleCells(), sizing, failover);
        hosts.WriteLoads(failover);
        var bill = WriteBill(Sheet("bill", "Bill of materials"), inputs, hosts);
        WriteSensitivity(Sheet("sensitivity", "Sensitivity"), inputs, hosts);
        WriteSummary(summary, hosts, bill);
        summary.Select();
    }

    private Grid Sheet(string name, string title) => new(workbook, name, title, farm.Simulated);

    private void WriteSummary(Grid grid, HostFormulas hosts, (string Hosts, string All) costs)
    {
        grid.BeginTable("With the inputs as they are now", textColumns: 1, "Figure", "Value");
        grid.Add("Hosts", new Formula(hosts.AllHosts));
        grid.Add($"Cost of the hosts{InCurrency}", new Formula(costs.Hosts));
        grid.Add($"Total cost{InCurrency}", new Formula(costs.All));

        int[] columns =
        [
            HostFormulas.Active,
            HostFormulas.Spare,
            HostFormulas.ForFailover,
            HostFormulas.Hosts,
            HostFormulas.Cost,
        ];
        grid.BeginTable(
            "Sites",
            textColumns: 1,
            "Site",
            "Active",
            "Spare",
            "Failover",
            "Hosts",
            $"Total cost{InCurrency}"
        );
        foreach (var (site, row) in farm.Sites.Zip(hosts.Sites))
            grid.Add([site.Name, .. columns.Select(column => new Formula(row[column]))]);

        grid.Add();
        grid.Add("As it was written, before any change of the inputs").Cell(1).Style.Font.Bold = true;
        grid.Note(farm.Answer);
        foreach (var givenUp in farm.Personas.Select(persona => persona.GivesUp).OfType<string>().Distinct())
            grid.Note(givenUp);
        foreach (var finding in farm.Findings)
            grid.Note($"{Say.Capital(Say.Word(finding.Severity))}: {finding.Message}");
    }

    /// <returns>Formulas for the cost of the hosts, and of everything.</returns>
    private (string Hosts, string All) WriteBill(Grid grid, InputSheet inputs, HostFormulas hosts)
    {
        grid.BeginTable(
            "Every item at every site",
            textColumns: 4,
            [
                "Item",
                "Site",
                "Counted per",
                "Currency",
                "Active",
                "Spare",
                "Failover",
                "Quantity",
                "Unit price",
                "Paid",
                "Total over the years",
            ]
        );
        var lines = new List<GridRow>();
        var hostTotals = new List<string>();
        foreach (var (site, sized) in inputs.Sites.Zip(hosts.Sites))
        {
            void Add(string item, Driver per, string price, string payment)
            {
                var own = grid.Next;
                var quantity = own.Local(BillQuantity);
                var unitPrice = own.Local(BillUnitPrice);
                var total = $"{quantity}*{unitPrice}*IF({own.Local(BillPayment)}=\"yearly\",years,1)";
                object?[] cells =
                [
                    item,
                    site.Name,
                    BillLine.Describe(per),
                    farm.Currency,
                    .. Quantities(per, site, sized).Select(each => new Formula(each)),
                    new Formula($"SUM({own.Local(BillActive)}:{own.Local(BillFailover)})"),
                    new Formula(price, Grid.Decimals),
                    new Formula(payment),
                    new Formula($"IF({quantity}=0,0,IF(ISNUMBER({unitPrice}),{total},\"n/a\"))"),
                ];
                lines.Add(grid.Add(cells));
            }

            var model = farm.Bill.First(line => line.IsHosts && line.Site == site.Name).Item;
            Add(model, Driver.Host, site.HostPrice, "\"one-off\"");
            hostTotals.Add(lines[^1][BillTotal]);
            foreach (var item in inputs.Items)
                Add(item.Item.Name, item.Item.Per, item.Price, item.Payment);
        }

        var sum = new Formula(HostFormulas.SumIfComplete(GridRow.Range(lines, BillTotal), lines.Count));
        var last = grid.Add(["All", .. new object?[BillTotal - 2], sum]);
        last.Cell(1).WorksheetRow().Style.Font.Bold = true;
        return (HostFormulas.SumIfComplete(string.Join(',', hostTotals), hostTotals.Count), last[BillTotal]);
    }

    /// <returns>Formulas for how many of the item are active, spare and for failover.</returns>
    private static string[] Quantities(Driver per, SiteCells site, GridRow sized)
    {
        string[] hosts = [sized[HostFormulas.Active], sized[HostFormulas.Spare], sized[HostFormulas.ForFailover]];
        return per switch
        {
            Driver.Site => ["1", "0", "0"],
            Driver.Host => hosts,
            Driver.Core => Array.ConvertAll(hosts, count => $"{count}*{site.Cores}"),
            Driver.User => [sized[HostFormulas.AllUsers], "0", "0"],
            Driver.ConcurrentUser => [sized[HostFormulas.PeakUsers], "0", "0"],
            _ => throw new UnreachableException($"Nothing is counted per {per}."),
        };
    }

    private void WriteSensitivity(Grid grid, InputSheet inputs, HostFormulas planned)
    {
        var workings = Sheet("workings", "The sizing again, for each row of the sensitivity");
        grid.Note("Each row is the whole sizing again, with the yellow cells applied to the inputs.");
        string[] changes = ["Capacity times", "Users times", "Extra headroom", "Extra spares", "Pools", "Failover"];
        string[] results = ["Hosts", "Change in hosts", $"Total cost{InCurrency}", $"Change in cost{InCurrency}"];
        grid.BeginTable("Changes", textColumns: 1, ["If", .. results, .. changes]);
        grid.Add(Variation.None.Change, new Formula(planned.AllHosts), null, new Formula(planned.TotalCost));
        foreach (var variation in farm.Sensitivity.Select(each => each.Variation))
        {
            workings.Add();
            workings.Add(variation.Change).Cell(1).Style.Font.SetBold().Font.FontSize = 14;
            var own = grid.Next;
            var variedCost = own.Local(VariedCost);
            var varied = new HostFormulas(inputs, RulesOf(own), workings, workings);
            grid.Add(
                variation.Change,
                new Formula(varied.AllHosts),
                new Formula($"{own.Local(VariedHosts)}-{planned.AllHosts}"),
                new Formula(varied.TotalCost),
                new Formula($"IF(ISNUMBER({variedCost}),{variedCost}-{planned.TotalCost},\"n/a\")"),
                new Input(variation.CapacityFactor, Grid.Decimals),
                new Input(variation.UserFactor, Grid.Decimals),
                new Input(variation.ExtraHeadroom, Grid.Percent),
                new Input(variation.ExtraSpares),
                new Input(variation.Pools is { } pools ? Say.Word(pools) : new Formula("pools")),
                new Input(variation.Failover is { } failover ? Say.Word(failover) : new Formula("failover"))
            );
        }
    }

    private static RuleCells RulesOf(GridRow row)
    {
        string Headroom(string planned) => $"MAX(0,MIN({Variation.MostHeadroom},{planned}+{row[ExtraHeadroom]}))";
        return new RuleCells
        {
            TimesCapacity = $"*{row[CapacityFactor]}",
            TimesUsers = $"*{row[UserFactor]}",
            Headroom = Headroom("headroom"),
            FailoverHeadroom = Headroom("failover_headroom"),
            Spares = $"spares+{row[ExtraSpares]}",
            FailoverSpares = $"failover_spares+{row[ExtraSpares]}",
            Pools = row[VariedPools],
            Failover = row[VariedFailover],
        };
    }
}
