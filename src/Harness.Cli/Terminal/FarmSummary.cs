using Harness.Analysis;
using Harness.Analysis.Farms;

namespace Harness.Cli.Terminal;

internal static class FarmSummary
{
    public static Reply Of(FarmDesign farm) => new(farm, Lines(farm)) { Warnings = Warnings(farm) };

    public static string Answer(FarmDesign farm) => (farm.Simulated ? "Simulated: " : "") + farm.Answer;

    public static IEnumerable<string> Warnings(FarmDesign farm) => farm.Findings.Select(RunSummary.Describe);

    private static IEnumerable<string> Lines(FarmDesign farm)
    {
        IEnumerable<string>[] tables = [Personas(farm), Sites(farm), Cases(farm), Bill(farm)];
        var givenUp = farm.Personas.Select(persona => persona.GivesUp).OfType<string>().Distinct();
        return [Answer(farm), .. givenUp, .. tables.SelectMany(table => table.Prepend(""))];
    }

    private static IEnumerable<string> Personas(FarmDesign farm)
    {
        string[] head = ["persona", "capacity", "source", "users per host", "set by"];
        static string[] Row(Persona persona) =>
            [
                persona.Name,
                persona.DescribeCapacity(),
                Say.Word(persona.Basis),
                Say.Load(persona.Density),
                persona.SetBy,
            ];
        return Columns.Align([head, .. farm.Personas.Select(Row)]);
    }

    private static IEnumerable<string> Sites(FarmDesign farm)
    {
        string[] head = ["site", "users", "hosts", "VMs", "memory", "vCPUs to a core", "set by"];
        static string[] Row(SiteDesign site) =>
            [
                site.Name,
                Say.Number(site.Users),
                $"{site.Hosts:#,0} ({site.DescribeHosts()})",
                site.DescribeVms(),
                Say.Gigabytes(site.MemoryGb),
                Say.Number(site.VcpusPerCore),
                site.SetBy,
            ];
        return Columns.Align([head, .. farm.Sites.Select(Row)]);
    }

    private static IEnumerable<string> Cases(FarmDesign farm)
    {
        string[] head = ["site", "pool", "case", "hosts up", "users", "of capacity", "result", "logon storm"];
        static string[] Row(SiteDesign site, LoadCase each) =>
            [
                site.Name,
                each.Pool ?? "",
                each.Describe(),
                Say.Number(each.HostsUp),
                Say.Number(each.Users),
                each.DescribeLoad(),
                each.DescribeState(),
                each.Storm?.Describe() ?? "",
            ];
        return Columns.Align([head, .. farm.Sites.SelectMany(site => site.Cases, Row)]);
    }

    private static IEnumerable<string> Bill(FarmDesign farm)
    {
        string[] head = ["site", "item", "per", "quantity", "unit price", "paid", $"total{farm.DescribePeriod()}"];
        static string[] Row(BillLine line) =>
            [
                line.Site,
                line.Item,
                line.DescribeDriver(),
                Say.Number(line.Quantity),
                Say.Price(line.UnitPrice, line.Currency),
                line.DescribePayment(),
                Say.Money(line.Total, line.Currency),
            ];
        string[] total = ["all", "", "", "", "", "", Say.Money(farm.TotalCost, farm.Currency)];
        return Columns.Align([head, .. farm.Bill.Select(Row), total]);
    }
}
