using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;

namespace Harness.Analysis.Farms;

/// <summary>Where a farm asks for something that is unusual, or that the runs did not test.</summary>
internal static class FarmChecks
{
    public static IEnumerable<Finding> Of(FarmDesign farm)
    {
        Finding?[] findings =
        [
            .. HardwareChecks.Of(farm),
            PartlySimulated(farm),
            LimitsWithoutRuns(farm),
            UnlikeTools(farm),
            .. farm.Sites.Select(Storm),
            .. farm.Sites.Select(HostDown),
            .. farm.Personas.Select(persona => Growth(farm, persona)),
            .. farm.Personas.Select(persona => Unused(farm, persona)),
            .. farm.Sites.Select(Idle),
            NoPrice(farm),
        ];
        return findings.OfType<Finding>();
    }

    public static bool HasUsers(FarmPlan plan, Persona persona) =>
        plan.Sites.Values.Any(site => site.Users.GetValueOrDefault(persona.Name) > 0);

    public static Finding? Provisional(string? doubts)
    {
        if (doubts is null)
            return null;

        return Finding.Warning(
            ProvisionalReason.Id,
            $"The farm is provisional: {doubts}.",
            "Saturate a host with each persona in three runs or more, and fix the causes of the other warnings. "
                + "Before you buy, confirm each density with a steady run."
        );
    }

    private static Finding? UnlikeTools(FarmDesign farm)
    {
        var runs =
            from persona in farm.Personas
            from configuration in persona.Source?.Study.Configurations ?? []
            where configuration.Name == persona.Configuration
            from run in configuration.WithCapacity
            select run;
        var mismatches = Comparability.MismatchesAmong(runs).Where(mismatch => mismatch != Mismatch.Workload).ToList();
        if (mismatches.Count == 0)
            return null;

        return Finding.Warning(
            "personas-unlike",
            $"The personas' runs {Comparability.Describe(mismatches[0])}, "
                + "so the same headroom is not the same safety margin for each.",
            "Measure all personas in one way."
        );
    }

    private static Finding? PartlySimulated(FarmDesign farm)
    {
        var used = farm
            .Personas.Where(persona => HasUsers(farm.Plan, persona))
            .ToLookup(each => each.Basis, each => each.Name);
        if (!used.Contains(Basis.Simulated) || !used.Contains(Basis.Measured))
            return null;

        return Finding.Warning(
            "partly-simulated",
            $"The runs of {Say.All(used[Basis.Simulated])} are simulated, while other personas were measured.",
            "Measure every persona on a real host."
        ) with
        {
            Doubt = "simulated and measured runs are mixed",
        };
    }

    private static Finding? LimitsWithoutRuns(FarmDesign farm)
    {
        var assumed = farm.Personas.Where(persona => persona.Basis == Basis.Assumed).Select(each => each.Name).ToList();
        if (assumed.Count == 0 || farm.Plan is { MaxCpu: null, MaxMemory: null, MaxLogon: null })
            return null;

        return Finding.Warning(
            "limits-need-runs",
            $"The limits on CPU, memory and logon time were not applied to {Say.All(assumed)}, for lack of runs.",
            "Point `from` at runs for those personas, or give them a capacity that stays within the limits."
        );
    }

    /// <summary>
    /// Reports a site's worst logon rush. One that is known to be too fast is worse than one that was not tested.
    /// </summary>
    private static Finding? Storm(SiteDesign site)
    {
        const string Remedy =
            "Logons are load too. Make ramps that are as fast, or allow more time in logon_window or reconnect_window.";
        var worst = site
            .Cases.Where(each => each.Storm is { Check: not StormCheck.WithinTestedRate })
            .OrderByDescending(each => each.Storm!.Check == StormCheck.FasterThanTested)
            .ThenByDescending(each => each.Storm!.AtTestedRateMs / each.Storm.WithinMs)
            .ThenByDescending(each => each.Storm!.PerMinute)
            .FirstOrDefault();
        if (worst is not { Storm: { } storm })
            return null;

        var rate =
            $"At {Place(site, worst)}, {Say.Count(storm.Logons, "user")} log on within {Say.Time(storm.WithinMs)} "
            + $"in the case \"{worst.Describe()}\": {Say.Number(storm.PerMinute)} a minute on each host.";
        var tested =
            storm.Check == StormCheck.FasterThanTested
                ? $"At the tested rate, they need {storm.DescribeTime()}."
                : "For some of their personas, no ramp tested a logon rate.";
        return Finding.Warning("rush-not-tested", $"{rate} {tested}", Remedy);
    }

    private static Finding? HostDown(SiteDesign site)
    {
        var worst = site.Cases.Where(each => each.Situation == Situation.HostDown).MaxBy(each => each.State);
        if (worst is not { State: > LoadState.UsesHeadroom })
            return null;

        var result = worst.Load is null
            ? $"no host is left for {Say.Count(worst.Users, "user")}"
            : $"the others are {worst.DescribeState()}, at {worst.DescribeLoad()} of the capacity used";
        return Finding.Warning("no-spare", $"With one host down at {Place(site, worst)}, {result}.", "Add a spare.");
    }

    private static string Place(SiteDesign site, LoadCase each) =>
        each.Pool is { } pool ? $"{site.Name}, in the pool of {pool}" : site.Name;

    private static Finding? Growth(FarmDesign farm, Persona persona)
    {
        var users = farm.Plan.Sites.Values.Sum(site => site.Users.GetValueOrDefault(persona.Name));
        return SizingChecks.Growth(new SizingPlan { Users = users, Growth = persona.Growth });
    }

    private static Finding? Unused(FarmDesign farm, Persona persona)
    {
        if (HasUsers(farm.Plan, persona))
            return null;

        return Finding.Warning(
            "persona-unused",
            $"No site has users of persona {persona.Name}.",
            "Add them under sites, or remove the persona."
        );
    }

    private static Finding? Idle(SiteDesign site)
    {
        if (site.Hosts > 0)
            return null;

        return Finding.Warning(
            "site-unused",
            $"Site {site.Name} has no users and takes none over, so it has no hosts.",
            "A site without users stands by only with failover: site, and only if no other site is left with users."
        );
    }

    private static Finding? NoPrice(FarmDesign farm)
    {
        var unpriced = farm.Sites.Where(site => site.Cost is null).Select(site => site.Name).ToList();
        if (unpriced.Count == 0 || farm.Bill.All(line => line.UnitPrice is null))
            return null;

        return Finding.Warning(
            "no-host-price",
            $"The hosts at {Say.All(unpriced)} have no price, so there is no total.",
            "Give host_price."
        );
    }
}
