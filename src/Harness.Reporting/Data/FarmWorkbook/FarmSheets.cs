using System.Diagnostics;
using ClosedXML.Excel;
using Harness.Analysis;
using Harness.Analysis.Farms;

namespace Harness.Reporting.Data.FarmWorkbook;

/// <summary>A farm as sheets that calculate: its inputs, sizing, failover, bill and sensitivity.</summary>
internal sealed class FarmSheets(XLWorkbook workbook, FarmDesign farm)
{
    private const int BillTotalColumn = 11;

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
                var total = $"{own.Local(8)}*{own.Local(9)}*IF({own.Local(10)}=\"yearly\",years,1)";
                lines.Add(
                    grid.Add([
                        item,
                        site.Name,
                        BillLine.Describe(per),
                        farm.Currency,
                        .. Quantities(per, site, sized).Select(quantity => new Formula(quantity)),
                        new Formula($"SUM({own.Local(5)}:{own.Local(7)})"),
                        new Formula(price, Grid.Decimals),
                        new Formula(payment),
                        new Formula($"IF({own.Local(8)}=0,0,IF(ISNUMBER({own.Local(9)}),{total},\"n/a\"))"),
                    ])
                );
            }

            var model = farm.Bill.First(line => line.IsHosts && line.Site == site.Name).Item;
            Add(model, Driver.Host, site.HostPrice, "\"one-off\"");
            hostTotals.Add(lines[^1][BillTotalColumn]);
            foreach (var item in inputs.Items)
                Add(item.Item.Name, item.Item.Per, item.Price, item.Payment);
        }

        var sum = new Formula(HostFormulas.SumIfComplete(GridRow.Range(lines, BillTotalColumn), lines.Count));
        var last = grid.Add(["All", .. new object?[BillTotalColumn - 2], sum]);
        last.Cell(1).WorksheetRow().Style.Font.Bold = true;
        return (HostFormulas.SumIfComplete(string.Join(',', hostTotals), hostTotals.Count), last[BillTotalColumn]);
    }

    /// <returns>Those that are active, spare and for failover.</returns>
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
            var varied = new HostFormulas(inputs, RulesOf(own), workings, workings);
            grid.Add(
                variation.Change,
                new Formula(varied.AllHosts),
                new Formula($"{own.Local(2)}-{planned.AllHosts}"),
                new Formula(varied.TotalCost),
                new Formula($"IF(ISNUMBER({own.Local(4)}),{own.Local(4)}-{planned.TotalCost},\"n/a\")"),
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
        string Headroom(string planned) => $"MAX(0,MIN({Variation.MostHeadroom},{planned}+{row[8]}))";
        return new RuleCells
        {
            TimesCapacity = $"*{row[6]}",
            TimesUsers = $"*{row[7]}",
            Headroom = Headroom("headroom"),
            FailoverHeadroom = Headroom("failover_headroom"),
            Spares = $"spares+{row[9]}",
            FailoverSpares = $"failover_spares+{row[9]}",
            Pools = row[10],
            Failover = row[11],
        };
    }
}
