using ClosedXML.Excel;
using Harness.Analysis;
using Harness.Analysis.Farms;

namespace Harness.Reporting.Data.FarmWorkbook;

/// <summary>The addresses of a persona's inputs.</summary>
internal sealed record PersonaCells(Persona Persona, GridRow Row)
{
    public string Capacity => Row[3];

    public string ResourceLimit => Row[4];

    public string Concurrency => Row[5];

    public string Growth => Row[6];

    public string VmsPerHost => Row[7];
}

/// <summary>The addresses of a site's inputs.</summary>
internal sealed record SiteCells(string Name, GridRow Row)
{
    public const int AllUsersColumn = 4;

    public string HostPrice => Row[2];

    public string Cores => Row[3];

    public string AllUsers => Row[AllUsersColumn];

    public string Users(int persona) => Row[AllUsersColumn + 1 + persona];
}

/// <summary>The addresses of an item's inputs.</summary>
internal sealed record ItemCells(PricedItem Item, GridRow Row)
{
    public const int PriceColumn = 3;
    public const int PaymentColumn = 4;

    public string Price => Row[PriceColumn];

    public string Payment => Row[PaymentColumn];

    public string OverTheYears => Row[5];
}

/// <summary>Everything that the other sheets calculate from. The farm's own rules are named cells.</summary>
internal sealed class InputSheet
{
    private readonly Grid _grid;
    private readonly FarmPlan _plan;

    public InputSheet(Grid grid, FarmDesign farm)
    {
        _grid = grid;
        _plan = farm.Plan;
        grid.Note("Change the yellow cells, and the other sheets follow.");
        WriteRules();

        grid.BeginTable(
            "Personas",
            textColumns: 2,
            [
                "Persona",
                "Its capacity is",
                "Capacity of one host",
                "Load at a resource limit",
                "Concurrency",
                "Growth",
                "VMs on a host",
            ]
        );
        Personas = [.. farm.Personas.Select(Write)];

        string[] users = [.. farm.Personas.Select(persona => $"Users: {persona.Name}")];
        grid.BeginTable("Sites", textColumns: 1, ["Site", "Price of a host", "Cores of a host", "All users", .. users]);
        Sites = [.. farm.Sites.Select(site => Write(site.Name))];

        if (_plan.Items.Count > 0)
            grid.BeginTable(
                "Items",
                textColumns: 2,
                "Item",
                "Counted per",
                "Unit price",
                "Paid",
                "One, over the years"
            );
        Items = [.. _plan.Items.Select(Write)];
    }

    public List<PersonaCells> Personas { get; }

    public List<SiteCells> Sites { get; }

    public List<ItemCells> Items { get; }

    /// <summary>A formula for what all the items cost for each site, host, core or user.</summary>
    public string CostPer(Driver driver)
    {
        var own = Items.Where(cells => cells.Item.Per == driver).Select(cells => cells.OverTheYears).ToList();
        return own.Count == 0 ? "0" : $"SUM({string.Join(',', own)})";
    }

    private void WriteRules()
    {
        _grid.BeginTable("Rules", textColumns: 1, "Rule", "Value");
        Rule("Headroom", "headroom", new Input(_plan.Headroom, Grid.Percent));
        Rule("Spares", "spares", new Input(_plan.Spares));
        AddDropDown(Rule("Pools", "pools", new Input(Say.Word(_plan.Pools))), "shared,separate");
        AddDropDown(Rule("Failover", "failover", new Input(Say.Word(_plan.Failover))), "none,site");
        var during = _plan.DuringFailover;
        Rule(
            "Headroom during a failover",
            "failover_headroom",
            ValueOrDefault(during.Headroom, "headroom", Grid.Percent)
        );
        Rule("Spares during a failover", "failover_spares", ValueOrDefault(during.Spares, "spares", Grid.Whole));
        Rule("Concurrency", "concurrency", new Input(_plan.Concurrency, Grid.Percent));
        Rule("Growth", "growth", new Input(_plan.Growth, Grid.Percent));
        Rule("Price of a host", "host_price", new Input(_plan.HostPrice, Grid.Decimals));
        Rule("Years", "years", new Input(_plan.Years));
    }

    private IXLCell Rule(string label, string name, Input input)
    {
        var cell = _grid.Add(label, input).Cell(2);
        cell.AddToNamed(name, XLScope.Workbook);
        return cell;
    }

    private static void AddDropDown(IXLCell cell, string choices) => cell.CreateDataValidation().List($"\"{choices}\"");

    private static Input ValueOrDefault(double? own, string usual, string format) =>
        new(own is null ? new Formula(usual, format) : own, format);

    private PersonaCells Write(Persona persona)
    {
        var own = _plan.Personas[persona.Name];
        var row = _grid.Add(
            persona.Name,
            Say.Word(persona.Basis),
            new Input(persona.Capacity, Grid.Decimals),
            new Input(persona.ResourceLimit, Grid.Decimals),
            ValueOrDefault(own.Concurrency, "concurrency", Grid.Percent),
            ValueOrDefault(own.Growth, "growth", Grid.Percent),
            persona.Vm.SingleUser ? "one for each user" : new Input(persona.Vm.PerHost?.Value, "General")
        );
        return new PersonaCells(persona, row);
    }

    private SiteCells Write(string name)
    {
        var site = _plan.Sites[name];
        var first = _grid.Next.Local(SiteCells.AllUsersColumn + 1);
        var last = _grid.Next.Local(SiteCells.AllUsersColumn + Personas.Count);
        var row = _grid.Add([
            name,
            ValueOrDefault(site.HostPrice, "IF(ISNUMBER(host_price),host_price,\"n/a\")", Grid.Decimals),
            new Input(_plan.HostAt(name).Cores),
            new Formula($"SUM({first}:{last})"),
            .. Personas.Select(cells => new Input(site.Users.GetValueOrDefault(cells.Persona.Name))),
        ]);
        return new SiteCells(name, row);
    }

    private ItemCells Write(PricedItem item)
    {
        var price = _grid.Next.Local(ItemCells.PriceColumn);
        var payment = _grid.Next.Local(ItemCells.PaymentColumn);
        var row = _grid.Add(
            item.Name,
            BillLine.Describe(item.Per),
            new Input(item.Price, Grid.Decimals),
            new Input(item.Yearly ? "yearly" : "one-off"),
            new Formula($"{price}*IF({payment}=\"yearly\",years,1)", Grid.Decimals)
        );
        AddDropDown(row.Cell(ItemCells.PaymentColumn), "one-off,yearly");
        return new ItemCells(item, row);
    }
}
