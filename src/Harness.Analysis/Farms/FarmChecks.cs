using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Sizing;

namespace Harness.Analysis.Farms;

/// <summary>Where a farm asks for something that is unusual, that does not fit, or that the runs did not test.</summary>
internal static class FarmChecks
{
    private const string TestThatHost = "Test the host that you will buy.";

    public static IEnumerable<Finding> Of(FarmDesign farm)
    {
        Finding?[] findings =
        [
            .. farm.Sites.SelectMany(site => OfHost(farm, site)),
            UnlikeHosts(farm),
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

    public static Finding? Provisional(string? doubts) =>
        doubts is null
            ? null
            : Finding.Warning(
                ProvisionalReason.Id,
                $"The farm is provisional: {doubts}.",
                "Saturate a host with each persona in three runs or more, and clear up the other warnings. "
                    + "Before you buy, confirm each density with a steady run."
            );

    private static IEnumerable<Finding?> OfHost(FarmDesign farm, SiteDesign site)
    {
        var host = farm.Plan.HostAt(site.Name);
        foreach (var persona in farm.Personas.Where(persona => site.Personas.Any(each => each.Name == persona.Name)))
        {
            yield return OtherHost(site.Name, host, persona);
            yield return Memory(site.Name, host, persona, farm.Plan.Failover);
        }
    }

    private static Finding? OtherHost(string site, HostModel host, Persona persona)
    {
        var tested = persona.TestedHost;
        var hasOtherCores = host.Cores is not null && tested.Cores is not null && host.Cores != tested.Cores;
        var hasLessMemory = host.Memory < tested.Memory * (1 - TestedMachines.MemoryTolerance);
        if (!hasOtherCores && !hasLessMemory)
            return null;
        var difference = hasOtherCores
            ? $"{tested.Cores} cores, and those at {site} have {host.Cores}"
            : $"{Say.Number(tested.MemoryGb())} GB, and those at {site} have {Say.Number(host.MemoryGb())}";
        return Finding.Warning(
            "host-differs",
            $"Persona {persona.Name} was tested on a host with {difference}. Its capacity was not scaled.",
            TestThatHost
        ) with
        {
            Doubt = "the farm's host is not the one that was tested",
        };
    }

    private static Finding? Memory(string site, HostModel host, Persona persona, Failover failover)
    {
        var users = failover == Failover.Site ? Math.Max(persona.Density, persona.FailoverDensity) : persona.Density;
        var neededGb = (persona.Vm.SingleUser ? users : persona.Vm.PerHost?.Value) * persona.Vm.MemoryGb?.Value;
        if (!(neededGb >= host.MemoryGb()))
            return null;
        return Finding.Warning(
            "memory-does-not-fit",
            $"A host full of {persona.Name} has VMs with {Say.Number(neededGb)} GB, and those at {site} have "
                + $"{Say.Number(host.MemoryGb())} GB for the VMs and the hypervisor together.",
            "Buy more memory, or test with smaller VMs."
        ) with
        {
            Doubt = "the VMs do not fit into a host's memory",
        };
    }

    private static Finding? UnlikeHosts(FarmDesign farm)
    {
        var cores = farm.Sites.Select(site => farm.Plan.HostAt(site.Name).Cores).OfType<int>().Distinct().ToList();
        if (cores.Count < 2)
            return null;
        return Finding.Warning(
            "hosts-unlike",
            $"The sites' hosts have {Say.All(cores.Select(count => $"{count}"))} cores, and each persona has one "
                + "capacity for all of them.",
            "Give each kind of host personas of its own, or make sure that the capacities hold for the smallest."
        ) with
        {
            Doubt = "one capacity is used for hosts of different sizes",
        };
    }

    private static Finding? UnlikeTools(FarmDesign farm)
    {
        var runs =
            from persona in farm.Personas
            from configuration in persona.Source?.Study.Configurations ?? []
            where configuration.Name == persona.Configuration
            from run in configuration.WithCapacity
            select run;
        var mismatches = Likeness.MismatchesAmong(runs).Where(mismatch => mismatch != Mismatch.Workload).ToList();
        return mismatches.Count == 0
            ? null
            : Finding.Warning(
                "personas-unlike",
                $"The personas' runs {Likeness.Describe(mismatches[0])}, so one headroom leaves each another margin.",
                "Measure all personas in one way."
            );
    }

    private static Finding? Storm(SiteDesign site)
    {
        const string Remedy =
            "Logons are load too. Make ramps that are as fast, or allow more time in logon_window or reconnect_window.";
        var storms = site.Cases.Where(each => each.Storm is { Check: not StormCheck.WithinTestedRate }).ToList();
        if (storms.MaxBy(each => each.Storm!.PerMinute) is not { Storm: { } storm } worst)
            return null;

        var rate =
            $"At {site.Name}, {Say.Count(storm.Logons, "user")} log on within {Say.Time(storm.WithinMs)} in the case "
            + $"\"{worst.Describe()}\": {Say.Number(storm.PerMinute)} a minute on each host.";
        var tested = storm.AtTestedRateMs is { } ms
            ? $"At the tested rate, they need {Say.Time(ms)}."
            : "No ramp tested a rate for them.";
        return Finding.Warning("rush-not-tested", $"{rate} {tested}", Remedy);
    }

    private static Finding? HostDown(SiteDesign site)
    {
        var worst = site.Cases.Where(each => each.Situation == Situation.HostDown).MaxBy(each => each.State);
        if (worst is not { State: LoadState.Saturated or LoadState.NoHosts })
            return null;
        var result = worst.Load is null
            ? $"no host is left for {Say.Count(worst.Users, "user")}"
            : $"the others are at {worst.DescribeLoad()} of their capacity";
        return Finding.Warning("no-spare", $"With one host down at {site.Name}, {result}.", "Add a spare.");
    }

    private static Finding? Growth(FarmDesign farm, Persona persona)
    {
        var users = farm.Plan.Sites.Values.Sum(site => site.Users.GetValueOrDefault(persona.Name));
        return SizingChecks.Growth(new SizingPlan { Users = users, Growth = persona.Growth });
    }

    private static Finding? Unused(FarmDesign farm, Persona persona) =>
        HasUsers(farm.Plan, persona)
            ? null
            : Finding.Warning(
                "persona-unused",
                $"No site has users of persona {persona.Name}.",
                "Add them under sites, or remove the persona."
            );

    private static Finding? Idle(SiteDesign site) =>
        site.Hosts > 0
            ? null
            : Finding.Warning(
                "site-unused",
                $"Site {site.Name} has no users and takes none over, so it has no hosts.",
                "A site without users stands by only with failover: site, and only if no other site is left with users."
            );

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
