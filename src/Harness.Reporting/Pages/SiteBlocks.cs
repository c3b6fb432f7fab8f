using Harness.Analysis;
using Harness.Analysis.Farms;

namespace Harness.Reporting.Pages;

/// <summary>The hosts and VMs of a farm's sites, and how they fare when something fails.</summary>
internal static class SiteBlocks
{
    private const string PoolColumn = "Pool";

    public static Block[] Design(FarmDesign farm, SiteDesign site)
    {
        if (site.Hosts == 0)
            return [new Paragraph("This site has no users and takes none over, so it has no hosts.")];
        var facts = new Table([], [.. Facts(farm, site)], TextColumns: 2);
        return farm.Plan.Pools == Pooling.Shared
            ? [facts, Personas(farm, site)]
            : [facts, Pools(site), Personas(farm, site)];
    }

    public static Block[] Failures(FarmDesign farm)
    {
        var isShared = farm.Plan.Pools == Pooling.Shared;
        var withHosts = farm.Sites.Where(site => site.Hosts > 0).ToList();
        string[] head = ["Case", PoolColumn, "Result", "Hosts up", "Users", "Load (of capacity)"];
        Table Loads(SiteDesign site)
        {
            var caption = farm.Sites.Count == 1 ? "The load" : $"The load at {site.Name}";
            var table = new Table(head, [.. site.Cases.Select(LoadRow)], TextColumns: 3, caption);
            return table.WithoutIf(isShared, PoolColumn);
        }

        var reading = new Paragraph(
            "The load is the share of the capacity, at which the hosts saturate, of those that are up. "
                + "Within the density, the headroom and every limit are kept."
        );
        return [reading, .. withHosts.Select(Loads), .. Storms(farm, isShared)];
    }

    private static IEnumerable<string[]> Facts(FarmDesign farm, SiteDesign site)
    {
        var host = farm.Plan.HostAt(site.Name);
        string?[] parts =
        [
            host.Model,
            host.Cores is { } cores ? Say.Count(cores, "core") : null,
            host.Memory is null ? null : Say.Gigabytes(host.MemoryGb()),
        ];
        var model = string.Join(", ", parts.OfType<string>());
        var mark = farm.Provisional ? "; provisional" : "";

        yield return ["Physical hosts", $"{site.Hosts:#,0}: {site.DescribeHosts()}{mark}"];
        yield return ["Host", model == "" ? "The one that the capacities are for" : $"{model} (given)"];
        yield return ["Set by", site.SetBy];
        yield return ["VMs", site.Vms is null ? "Not known" : site.DescribeVms()];
        var perHost = site.MemoryPerHostGb is null
            ? ""
            : $", or {Say.Gigabytes(site.MemoryPerHostGb)} on each active host";
        yield return
        [
            "Memory of the VMs",
            site.MemoryGb is null ? "Not known" : Say.Gigabytes(site.MemoryGb) + perHost,
        ];
        yield return
        [
            "vCPUs to cores",
            site.VcpusPerCore is null ? "Not known" : $"{Say.Number(site.VcpusPerCore)} to 1, on the active hosts",
        ];
    }

    private static Table Pools(SiteDesign site)
    {
        static string[] Row(string name, params long[] hosts) => [name, .. hosts.Select(count => Say.Number(count))];
        var rows = site.Pools.Select(pool => Row(pool.Persona!, pool.Active, pool.Spare, pool.Failover, pool.Hosts));
        var total = Row("All", site.Active, site.Spare, site.Failover, site.Hosts);
        return new Table([PoolColumn, "Active", "Spare", "Failover", "Hosts"], [.. rows, total]) { HasTotal = true };
    }

    private static Table Personas(FarmDesign farm, SiteDesign site)
    {
        const string InFailover = "VMs with a site down";
        string[] Row(SitePersona own) =>
            [
                own.Name,
                Say.Number(own.PeakUsers),
                Say.Number(farm.Personas.First(persona => persona.Name == own.Name).Density),
                $"{own.HostsFilled:#,0.00}",
                Say.Number(own.Vms),
                Say.Number(own.UsersPerVm),
                Say.Number(own.VmsInFailover),
            ];
        string[] head =
        [
            "Persona",
            "Users at the peak",
            "Users per host",
            "Hosts filled",
            "VMs",
            "Users per VM",
            InFailover,
        ];
        var table = new Table(head, [.. site.Personas.Select(Row)]);
        return table.WithoutIf(farm.Plan.Failover == Failover.None, InFailover);
    }

    private static string[] LoadRow(LoadCase each) =>
        [
            each.Describe(),
            each.Pool ?? "",
            each.DescribeState(),
            Say.Number(each.HostsUp),
            Say.Number(each.Users),
            each.DescribeLoad(),
        ];

    private static Block[] Storms(FarmDesign farm, bool isShared)
    {
        const string SiteColumn = "Site";
        var rows =
            from site in farm.Sites
            from each in site.Cases
            where each.Storm is not null
            select new[]
            {
                site.Name,
                each.Describe(),
                each.Pool ?? "",
                each.Storm!.Describe(),
                Say.Number(each.Storm.Logons),
                Say.Time(each.Storm.WithinMs),
                Say.Number(each.Storm.PerMinute),
            };
        string[] head = [SiteColumn, "Case", PoolColumn, "Result", "Logons", "Within", "A minute on each host"];
        var table = new Table(head, [.. rows], TextColumns: 4, "The logon storms, against the rate of the ramps");
        return table.Rows.Count == 0
            ? []
            : [table.WithoutIf(isShared, PoolColumn).WithoutIf(farm.Sites.Count == 1, SiteColumn)];
    }
}
