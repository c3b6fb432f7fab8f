using Harness.Analysis.Findings;

namespace Harness.Analysis.Farms;

/// <summary>Where a farm's hosts are not those that were tested, or do not hold its VMs.</summary>
internal static class HardwareChecks
{
    public static IEnumerable<Finding?> Of(FarmDesign farm) =>
        farm.Sites.SelectMany(site => OfHost(farm, site)).Append(UnlikeHosts(farm));

    private static IEnumerable<Finding?> OfHost(FarmDesign farm, SiteDesign site)
    {
        var host = farm.Plan.HostAt(site.Name);
        var present = farm.Personas.Where(persona => site.Personas.Any(each => each.Name == persona.Name)).ToList();
        foreach (var persona in present)
        {
            yield return OtherHost(site.Name, host, persona);
            yield return Memory(site.Name, host, persona, farm.Plan.Failover);
        }

        yield return MemoryOfSite(farm, site);
        if (farm.Plan.Pools == Pooling.Shared)
            yield return UnlikeTests(site.Name, present);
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
            "Test the host that you will buy."
        ) with
        {
            Doubt = "the farm's host is not the one that was tested",
        };
    }

    private static Finding? Memory(string site, HostModel host, Persona persona, Failover failover)
    {
        var users = failover == Failover.Site ? Math.Max(persona.Density, persona.FailoverDensity) : persona.Density;
        var vms = persona.Vm.SingleUser ? users : persona.Vm.PerHost?.Value;
        var neededGb = vms * persona.Vm.MemoryGb?.Value;
        var isKnownNotToFit = neededGb >= host.MemoryGb();
        if (!isKnownNotToFit)
            return null;
        return DoesNotFit($"A host full of {persona.Name}", neededGb, site, host);
    }

    /// <summary>
    /// Each persona's VMs are rounded up, so together they can need more than a host full of any one.
    /// </summary>
    private static Finding? MemoryOfSite(FarmDesign farm, SiteDesign site)
    {
        var host = farm.Plan.HostAt(site.Name);
        if (site.MemoryPerHostGb >= host.MemoryGb())
            return DoesNotFit("With the spares down, the average host", site.MemoryPerHostGb, site.Name, host);

        double? MemoryOf(SitePersona own) =>
            own.VmsInFailover * farm.Personas.First(persona => persona.Name == own.Name).Vm.MemoryGb?.Value;
        var hostsUp = site.Hosts - (site.Pools.Count * farm.Plan.FailoverSpares());
        var inFailoverGb = site.Personas.Sum(MemoryOf) / Math.Max(1, hostsUp);
        return inFailoverGb >= host.MemoryGb()
            ? DoesNotFit("With a site down, the average host", inFailoverGb, site.Name, host)
            : null;
    }

    private static Finding DoesNotFit(string subject, double? neededGb, string site, HostModel host) =>
        Finding.Warning(
            "memory-does-not-fit",
            $"{subject} has VMs with {Say.Gigabytes(neededGb)}, and those at {site} have "
                + $"{Say.Gigabytes(host.MemoryGb())} for the VMs and the hypervisor together.",
            "Buy more memory or another host, or test with smaller VMs."
        ) with
        {
            Doubt = "the VMs do not fit into a host's memory",
        };

    private static Finding? UnlikeTests(string site, List<Persona> sharing)
    {
        string? Differences(Func<Persona, string?> describe)
        {
            var groups = sharing.Where(each => describe(each) is not null).GroupBy(describe).ToList();
            var parts = groups.Select(alike => $"{Say.All(alike.Select(each => each.Name))} with {alike.Key}");
            return groups.Count > 1 ? string.Join("; ", parts) : null;
        }

        static string? Cores(Persona persona) =>
            persona.TestedHost.Cores is { } cores ? Say.Count(cores, "core") : null;
        static string? Scheduler(Persona persona) =>
            persona.TestedScheduler is { } name ? $"the scheduler {name}" : null;

        var differences = Differences(Cores) ?? Differences(Scheduler);
        if (differences is null)
            return null;

        return Finding.Warning(
            "tested-hosts-unlike",
            $"Personas that share the hosts at {site} were tested on different ones: {differences}.",
            "Test them all on the host that you will buy, or use pools: separate."
        ) with
        {
            Doubt = "personas that share hosts were tested on different ones",
        };
    }

    private static Finding? UnlikeHosts(FarmDesign farm)
    {
        var cores = farm.Sites.Select(site => farm.Plan.HostAt(site.Name).Cores).OfType<int>().Distinct().ToList();
        if (cores.Count < 2)
            return null;

        var coreCounts = Say.All(cores.Select(count => $"{count}"));
        return Finding.Warning(
            "hosts-unlike",
            $"The sites' hosts have {coreCounts} cores, and each persona has one capacity for all of them.",
            "Give each kind of host personas of its own, or make sure that the capacities hold for the smallest."
        ) with
        {
            Doubt = "one capacity is used for hosts of different sizes",
        };
    }
}
