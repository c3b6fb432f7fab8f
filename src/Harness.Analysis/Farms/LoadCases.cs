namespace Harness.Analysis.Farms;

/// <summary>
/// One pool when all is well, with a host down and with a site down. A broker is taken to spread users evenly.
/// </summary>
internal sealed class LoadCases(FarmArithmetic farm, string site, Pool pool)
{
    private readonly IReadOnlyList<Persona> _members = farm.Members(pool.Persona);

    public IEnumerable<LoadCase> All()
    {
        var reconnect = farm.Plan.TimeToReconnect();
        yield return Of(Situation.AllWell, pool.Hosts, lost: null);

        if (pool.Active > 0)
        {
            if (farm.Plan.LogonWindow is { } window)
                yield return WithStorm(Of(Situation.LogonRush, pool.Hosts - pool.Spare, lost: null), Peak, window);

            var hostDown = Of(Situation.HostDown, pool.Hosts - 1, lost: null);
            yield return WithStorm(hostDown, persona => Peak(persona) / pool.Hosts, reconnect);

            if (!farm.HasFailover)
                yield return Of(Situation.SiteDown, hostsUp: 0, lost: null);
        }

        foreach (var lost in farm.BackedBy(site))
        {
            var siteDown = Of(Situation.SiteDown, pool.Hosts, lost);
            yield return WithStorm(siteDown, persona => farm.TakenOver(site, lost, persona), reconnect);
        }
    }

    private double Peak(Persona persona) => farm.Peak(site, persona);

    private LoadCase Of(Situation situation, long hostsUp, string? lost)
    {
        double Users(Persona persona) => lost is null ? Peak(persona) : farm.PeakWithout(site, lost, persona);
        int Density(Persona persona) => lost is null ? persona.Density : persona.FailoverDensity;

        var users = FarmArithmetic.RoundUp(_members.Sum(Users));
        if (hostsUp == 0)
            return new LoadCase(situation, pool.Persona, lost, hostsUp, users, Load: null, LoadState.NoHosts);

        var load = _members.Sum(persona => Users(persona) / persona.Capacity) / hostsUp;
        var hostsNeeded = FarmArithmetic.RoundUp(_members.Sum(persona => Users(persona) / Density(persona)));
        var shareOfLimits =
            _members.Sum(persona => Users(persona) / (persona.ResourceLimit ?? persona.Capacity)) / hostsUp;
        var restsOnLowerBound = _members.Any(persona => persona.LowerBound && Users(persona) > 0);

        LoadState State()
        {
            if (hostsNeeded <= hostsUp)
                return LoadState.WithinDensity;
            if (load >= 1)
                return restsOnLowerBound ? LoadState.BeyondTested : LoadState.Saturated;
            return shareOfLimits > 1 ? LoadState.PastLimit : LoadState.UsesHeadroom;
        }

        return new LoadCase(situation, pool.Persona, lost, hostsUp, users, load, State());
    }

    private LoadCase WithStorm(LoadCase plain, Func<Persona, double> logons, TimeSpan window)
    {
        var arriving = _members.Where(persona => logons(persona) > 0).ToList();
        if (arriving.Count == 0 || plain.HostsUp == 0)
            return plain;

        var all = arriving.Sum(logons);
        var tested = arriving.FindAll(persona => persona.TestedLogonsPerMinute > 0);
        var hostMinutes =
            tested.Count > 0 ? tested.Sum(persona => logons(persona) / persona.TestedLogonsPerMinute) : null;
        var storm = new LogonStorm(
            FarmArithmetic.RoundUp(all),
            WithinMs: window.TotalMilliseconds,
            PerMinute: all / plain.HostsUp / window.TotalMinutes,
            AtTestedRateMs: 60_000 * hostMinutes / plain.HostsUp,
            AllHaveRate: tested.Count == arriving.Count
        );
        return plain with { Storm = storm };
    }
}
