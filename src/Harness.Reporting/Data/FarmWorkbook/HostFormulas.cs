using Harness.Analysis.Farms;

namespace Harness.Reporting.Data.FarmWorkbook;

/// <summary>
/// What the formulas take for each rule: the inputs as they are, or those of a row of the sensitivity.
/// </summary>
internal sealed record RuleCells
{
    public string Headroom { get; init; } = "headroom";

    public string FailoverHeadroom { get; init; } = "failover_headroom";

    public string Spares { get; init; } = "spares";

    public string FailoverSpares { get; init; } = "failover_spares";

    public string Pools { get; init; } = "pools";

    public string Failover { get; init; } = "failover";

    /// <summary>A factor with its operator, such as <c>*F5</c>, or empty.</summary>
    public string TimesCapacity { get; init; } = "";

    /// <summary>A factor with its operator, such as <c>*F5</c>, or empty.</summary>
    public string TimesUsers { get; init; } = "";
}

/// <summary>
/// The steps from users to hosts, as formulas. Sites and personas are numbered as the inputs list them.
/// </summary>
internal sealed class HostFormulas
{
    // The columns of a row in Sites.
    public const int Active = 2;
    public const int Spare = 3;
    public const int ForFailover = 4;
    public const int Hosts = 5;
    public const int AllUsers = 6;
    public const int PeakUsers = 7;
    public const int Cost = 8;

    // The columns of a persona's row of densities.
    private const int Density = 2;
    private const int FailoverDensity = 3;

    // The columns of a persona's row at a site.
    private const int Grown = 3;
    private const int Peak = 4;
    private const int Filled = 5;

    // The column with the share of a lost site's users that a site takes over.
    private const int ShareTakenOver = 3;

    // The columns of a persona's row at a site while another is lost.
    private const int PeakWithLoss = 4;
    private const int FilledWithLoss = 5;
    private const int PoolWithLoss = 6;

    // The column with a site's hosts while another is lost.
    private const int SiteWithLoss = 3;

    // The columns of a separate pool's row.
    private const int PoolActive = 3;
    private const int PoolSpare = 4;
    private const int PoolHosts = 5;

    private readonly InputSheet _inputs;
    private readonly RuleCells _rules;
    private readonly List<GridRow> _densities = [];
    private readonly Dictionary<(int Site, int Persona), GridRow> _users = [];
    private readonly Dictionary<(int Site, int Lost), GridRow> _shares = [];
    private readonly Dictionary<(int Site, int Persona, int Lost), GridRow> _withLoss = [];
    private readonly Dictionary<(int Site, int Lost), GridRow> _siteWithLoss = [];
    private readonly Dictionary<(int Site, int Persona), GridRow> _pools = [];

    public HostFormulas(InputSheet inputs, RuleCells rules, Grid sizing, Grid failover)
    {
        _inputs = inputs;
        _rules = rules;
        WriteDensities(sizing);
        WriteUsers(sizing);
        if (inputs.Sites.Count > 1)
        {
            WriteShares(failover);
            WritePersonasWithLoss(failover);
            WriteSitesWithLoss(failover);
        }
        WritePools(sizing);
        WriteSites(sizing);
    }

    public List<GridRow> Sites { get; } = [];

    public string AllHosts => $"SUM({GridRow.Range(Sites, Hosts)})";

    public string TotalCost => SumIfComplete(GridRow.Range(Sites, Cost), Sites.Count);

    private IEnumerable<int> EachSite => Enumerable.Range(0, _inputs.Sites.Count);

    private IEnumerable<int> EachPersona => Enumerable.Range(0, _inputs.Personas.Count);

    private string AreSeparate => $"{_rules.Pools}=\"separate\"";

    private string HasFailover => $"{_rules.Failover}=\"site\"";

    /// <summary>A sum without one of its prices would be too low.</summary>
    public static string SumIfComplete(string cells, int count) => $"IF(COUNT({cells})={count},SUM({cells}),\"n/a\")";

    /// <summary>
    /// The load of each site's fullest pool, as a share of what the hosts that are up carry when they saturate.
    /// </summary>
    public void WriteLoads(Grid grid)
    {
        grid.BeginTable("The load of the fullest pool", textColumns: 2, "Site", "Case", "Load (of capacity)");
        foreach (var site in EachSite)
        {
            string Usual(int persona) => _users[(site, persona)][Peak];
            grid.Add(NameOf(site), "All is well", new Formula(Load(site, Usual, down: 0), Grid.Percent));
            grid.Add(NameOf(site), "One host is down", new Formula(Load(site, Usual, down: 1), Grid.Percent));
            foreach (var lost in Others(site))
            {
                var load = Load(site, persona => _withLoss[(site, persona, lost)][PeakWithLoss], down: 0);
                var formula = new Formula($"IF({HasFailover},{load},\"no failover\")", Grid.Percent);
                grid.Add(NameOf(site), $"Site {NameOf(lost)} is down", formula);
            }
        }
    }

    private string Load(int site, Func<int, string> users, int down)
    {
        var less = down == 0 ? "" : $"-{down}";
        string Share(int persona) => $"{users(persona)}/{_inputs.Personas[persona].Capacity}";
        var shared = $"SUM({string.Join(',', EachPersona.Select(Share))})/({Sites[site][Hosts]}{less})";
        var pools = EachPersona.Select(persona =>
            $"IF({users(persona)}>0,{Share(persona)}/({_pools[(site, persona)][PoolHosts]}{less}),0)"
        );
        return $"IFERROR(IF({AreSeparate},MAX({string.Join(',', pools)}),{shared}),\"no host\")";
    }

    private void WriteDensities(Grid grid)
    {
        grid.BeginTable("Users per host", textColumns: 1, "Persona", "Users per host", "During a failover");
        foreach (var persona in _inputs.Personas)
        {
            Formula With(string headroom)
            {
                var load = $"MIN({persona.Capacity}*(1-{headroom}),{persona.ResourceLimit}){_rules.TimesCapacity}";
                return new Formula($"ROUNDDOWN(ROUND({load},9),0)");
            }
            _densities.Add(grid.Add(persona.Persona.Name, With(_rules.Headroom), With(_rules.FailoverHeadroom)));
        }
    }

    private void WriteUsers(Grid grid)
    {
        string[] head = ["Site", "Persona", "Users, with growth", "Users at the peak", "Hosts filled", "VMs"];
        grid.BeginTable("Each persona at each site", textColumns: 2, head);
        foreach (var (site, persona) in SitesAndPersonas())
        {
            var own = grid.Next;
            var cells = _inputs.Personas[persona];
            var sharedVms = RoundUp($"{own.Local(Filled)}*{cells.VmsPerHost}");
            var vms = cells.Persona.Vm.SingleUser
                ? RoundUp(own.Local(Peak))
                : $"IF(ISNUMBER({cells.VmsPerHost}),{sharedVms},\"n/a\")";
            _users[(site, persona)] = grid.Add(
                NameOf(site),
                cells.Persona.Name,
                new Formula($"{_inputs.Sites[site].Users(persona)}*(1+{cells.Growth}){_rules.TimesUsers}"),
                new Formula($"{own.Local(Grown)}*{cells.Concurrency}"),
                new Formula($"{own.Local(Peak)}/{_densities[persona][Density]}", Grid.Decimals),
                new Formula(vms)
            );
        }
    }

    private void WriteShares(Grid grid)
    {
        grid.BeginTable("Who takes over a lost site's users", textColumns: 2, "Site", "Lost site", "Share");
        var everyone = GridRow.Range(_inputs.Sites.ConvertAll(site => site.Row), SiteCells.AllUsersColumn);
        foreach (var site in EachSite)
        {
            foreach (var lost in Others(site))
            {
                var left = $"(SUM({everyone})-{_inputs.Sites[lost].AllUsers})";
                var share = $"IF({left}>0,{_inputs.Sites[site].AllUsers}/{left},1/{_inputs.Sites.Count - 1})";
                _shares[(site, lost)] = grid.Add(NameOf(site), NameOf(lost), new Formula(share, Grid.Percent));
            }
        }
    }

    private void WritePersonasWithLoss(Grid grid)
    {
        string[] head =
        [
            "Site",
            "Persona",
            "Lost site",
            "Users at the peak",
            "Hosts filled",
            "Hosts, as a separate pool",
        ];
        grid.BeginTable("Each persona while a site is lost", textColumns: 3, head);
        foreach (var (site, persona) in SitesAndPersonas())
        {
            foreach (var lost in Others(site))
            {
                var own = grid.Next;
                var takenOver = $"{_shares[(site, lost)][ShareTakenOver]}*{_users[(lost, persona)][Peak]}";
                _withLoss[(site, persona, lost)] = grid.Add(
                    NameOf(site),
                    _inputs.Personas[persona].Persona.Name,
                    NameOf(lost),
                    new Formula($"{_users[(site, persona)][Peak]}+{takenOver}"),
                    new Formula($"{own.Local(PeakWithLoss)}/{_densities[persona][FailoverDensity]}", Grid.Decimals),
                    new Formula(WithFailoverSpares(own.Local(FilledWithLoss)))
                );
            }
        }
    }

    private void WriteSitesWithLoss(Grid grid)
    {
        grid.BeginTable(
            "Each site while another is lost",
            textColumns: 2,
            "Site",
            "Lost site",
            "Hosts, as a shared pool"
        );
        foreach (var site in EachSite)
        {
            foreach (var lost in Others(site))
            {
                var filled = EachPersona.Select(persona => _withLoss[(site, persona, lost)][FilledWithLoss]);
                var hosts = WithFailoverSpares($"SUM({string.Join(',', filled)})");
                _siteWithLoss[(site, lost)] = grid.Add(NameOf(site), NameOf(lost), new Formula(hosts));
            }
        }
    }

    private void WritePools(Grid grid)
    {
        grid.BeginTable("Used only with separate pools", textColumns: 2, "Site", "Persona", "Active", "Spare", "Hosts");
        foreach (var (site, persona) in SitesAndPersonas())
        {
            var own = grid.Next;
            var losses = Others(site).Select(lost => _withLoss[(site, persona, lost)]).ToList();
            _pools[(site, persona)] = grid.Add(
                NameOf(site),
                _inputs.Personas[persona].Persona.Name,
                new Formula(RoundUp(_users[(site, persona)][Filled])),
                new Formula($"IF({own.Local(PoolActive)}>0,{_rules.Spares},0)"),
                new Formula(MostHosts($"{own.Local(PoolActive)}+{own.Local(PoolSpare)}", losses, PoolWithLoss))
            );
        }
    }

    private void WriteSites(Grid grid)
    {
        string[] head =
        [
            "Site",
            "Active",
            "Spare",
            "Failover",
            "Hosts",
            "Users, with growth",
            "Users at the peak",
            "Total cost",
        ];
        grid.BeginTable("Hosts", textColumns: 1, head);
        foreach (var site in EachSite)
        {
            var own = grid.Next;
            var users = EachPersona.Select(persona => _users[(site, persona)]).ToList();
            var pools = EachPersona.Select(persona => _pools[(site, persona)]).ToList();
            var losses = Others(site).Select(lost => _siteWithLoss[(site, lost)]).ToList();
            string Sum(int column) => RoundUp($"SUM({GridRow.Range(users, column)})");
            Formula Either(int poolColumn, string shared) =>
                new($"IF({AreSeparate},SUM({GridRow.Range(pools, poolColumn)}),{shared})");

            var row = grid.Add(
                NameOf(site),
                Either(PoolActive, Sum(Filled)),
                Either(PoolSpare, $"IF({own.Local(Active)}>0,{_rules.Spares},0)"),
                new Formula($"{own.Local(Hosts)}-{own.Local(Active)}-{own.Local(Spare)}"),
                Either(PoolHosts, MostHosts($"{own.Local(Active)}+{own.Local(Spare)}", losses, SiteWithLoss)),
                new Formula(Sum(Grown)),
                new Formula(Sum(Peak)),
                new Formula(CostOf(_inputs.Sites[site], own))
            );
            Sites.Add(row);
        }
    }

    private string CostOf(SiteCells site, GridRow own)
    {
        var hosts = own.Local(Hosts);
        var perHost = $"{site.HostPrice}+{_inputs.CostPer(Driver.Host)}+{site.Cores}*{_inputs.CostPer(Driver.Core)}";
        string[] parts =
        [
            $"IF({hosts}=0,0,{hosts}*({perHost}))",
            $"{own.Local(AllUsers)}*{_inputs.CostPer(Driver.User)}",
            $"{own.Local(PeakUsers)}*{_inputs.CostPer(Driver.ConcurrentUser)}",
            _inputs.CostPer(Driver.Site),
        ];
        return $"IF(OR({hosts}=0,ISNUMBER({site.HostPrice})),{string.Join('+', parts)},\"n/a\")";
    }

    private string MostHosts(string usual, List<GridRow> losses, int column) =>
        losses.Count == 0 ? usual : $"MAX({usual},IF({HasFailover},MAX({GridRow.Range(losses, column)}),0))";

    private string WithFailoverSpares(string filled) => $"IF({filled}>0,{RoundUp(filled)}+{_rules.FailoverSpares},0)";

    /// <summary>The inner rounding keeps a sum that is a hair too large in binary from costing a host.</summary>
    private static string RoundUp(string amount) => $"ROUNDUP(ROUND({amount},9),0)";

    private IEnumerable<(int Site, int Persona)> SitesAndPersonas() =>
        EachSite.SelectMany(_ => EachPersona, (site, persona) => (site, persona));

    private IEnumerable<int> Others(int site) => EachSite.Where(other => other != site);

    private string NameOf(int site) => _inputs.Sites[site].Name;
}
