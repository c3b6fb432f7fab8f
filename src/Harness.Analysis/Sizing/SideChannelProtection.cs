using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

/// <summary>The defences against side channels that a configuration's runs had. Null where they do not say.</summary>
internal sealed record SideChannelProtection(bool? OfScheduler, bool? OfGuests)
{
    public static SideChannelProtection Of(Configuration configuration)
    {
        var runs = configuration.Results.Select(result => result.Run).ToList();
        var schedulers = runs.Select(SchedulerOf).OfType<Scheduler>().ToList();
        var guests = runs.SelectMany(MitigationLabel.StatesOf).ToList();
        return new SideChannelProtection(
            schedulers.Count == 0 ? null : !schedulers.Contains(Scheduler.Default),
            guests.Count == 0 ? null : !guests.Contains(GuestMitigations.Off)
        );
    }

    /// <returns>Null unless its runs agree on one.</returns>
    public static string? SchedulerOf(Configuration configuration)
    {
        var schedulers = configuration.Results.Select(result => SchedulerOf(result.Run)).Distinct().ToList();
        return schedulers is [{ } only] ? Say.Word(only) : null;
    }

    /// <summary>What it lacks, and the densest of the others that has it.</summary>
    /// <returns>Null when nothing is known to be lacking.</returns>
    public static string? GivenUp(Study study, Farm chosen, IEnumerable<Farm> others)
    {
        SideChannelProtection OfFarm(Farm farm) =>
            Of(study.Configurations.First(each => each.Name == farm.Configuration));

        var own = OfFarm(chosen);
        if (own.Lack(chosen.Configuration) is not { } lack)
            return null;

        var safer = others.Where(farm => OfFarm(farm).MakesUpFor(own)).MaxBy(farm => farm.Density);
        if (safer is null)
            return lack;

        var hosts = safer.Hosts is { } count ? $" and {Say.Count(count, "host")}" : "";
        var mark = safer.Provisional ? " (provisional)" : "";
        var density = Say.Count(safer.Density, "user");
        return $"{lack} If you need that, {safer.Configuration} comes to {density} per host{hosts}{mark}.";
    }

    public string? Lack(string name) =>
        (OfScheduler, OfGuests) switch
        {
            (false, false) => $"{name} has no side-channel protection: two VMs may share a core, "
                + "and the guests' mitigations are off.",
            (false, _) => $"{name} has no side-channel protection from the scheduler: two VMs may share a core.",
            (_, false) => $"{name} has no side-channel protection in the guests: their mitigations are off.",
            _ => null,
        };

    private bool MakesUpFor(SideChannelProtection lacking) =>
        Keeps(OfScheduler, lacking.OfScheduler) && Keeps(OfGuests, lacking.OfGuests);

    private static bool Keeps(bool? ours, bool? theirs) => theirs is null ? ours != false : ours == true;

    private static Scheduler? SchedulerOf(Run run)
    {
        var word = run
            .Machines.Where(machine => machine.Role == MachineRole.PhysicalHost)
            .Select(machine => machine.Facts.GetValueOrDefault(Facts.EffectiveScheduler))
            .FirstOrDefault();
        return Enum.TryParse<Scheduler>(word, ignoreCase: true, out var scheduler) ? scheduler : null;
    }
}
