using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Sizing;

/// <summary>
/// The memory of the physical hosts in one run. VMs that are powered on hold memory before any user logs on, so what is
/// there from the start says how many VMs fit, and not how many sessions.
/// </summary>
internal sealed class PhysicalMemory
{
    /// <summary>Up to this share of the peak load, a run is still at its start.</summary>
    private const double StartShare = 0.05;

    /// <summary>
    /// A pool that starts with this share of the limit passes it with its first few users, however many would fit.
    /// </summary>
    private const double NearShare = 0.9;

    /// <summary>Less than this is the rounding of a counter.</summary>
    private const double LeastReclaimedMb = 1;

    /// <summary>
    /// From here on a hypervisor takes memory back, and the counter no longer shows what a session adds.
    /// </summary>
    private const double FullPercent = 95;

    /// <summary>An estimate within this factor of the density is not worth another test.</summary>
    private const double NotableGain = 1.1;

    private readonly RunWithLoad _run;
    private readonly double _limit;
    private readonly double? _usedAtStart;

    private readonly bool _reclaimsFromStart;

    public PhysicalMemory(RunWithLoad run, SizingPlan plan)
    {
        _run = run;
        _limit = 100 * plan.MaxMemory;
        _usedAtStart = ByMachine(Metrics.Memory).Average(samples => (double?)samples[0].Value);

        IsHighFromStart = plan.MaxMemory < 1 && _usedAtStart > (run.IsPool ? NearShare * _limit : _limit);

        // What was swapped out long ago stays so, but a balloon that is inflated tells of a shortage now.
        var isBallooned = ByMachine(Metrics.MemoryBallooned).Exists(samples => samples[0].Value > LeastReclaimedMb);
        var first = Onsets(Metrics.MemoryBallooned, "ballooning")
            .Concat(Onsets(Metrics.MemorySwapped, "swapping"))
            .MinBy(onset => onset.Load);
        var beginsAtOnce = first?.Load <= Math.Max(1, StartShare * run.LoggedOn.Peak);
        _reclaimsFromStart = isBallooned || beginsAtOnce;
        Reclaiming = beginsAtOnce ? null : first;
    }

    public bool IsHighFromStart { get; }

    /// <summary>Where the load made a physical host take memory back from its VMs, if it did.</summary>
    public Onset? Reclaiming { get; }

    /// <summary>For a pool: the desktops in use that one physical host holds within the limit.</summary>
    public double? DesktopsThatFit
    {
        get
        {
            var desktop = ByMachine(Metrics.Memory).Average(WantedByDesktop);
            return desktop > 0 ? _limit / desktop / _run.PhysicalHosts : null;
        }
    }

    /// <summary>A pool that is larger than the density spends memory on desktops that a farm would not have.</summary>
    public Finding? IdleDesktops(Farm farm)
    {
        if (DesktopsThatFit is not { } fit || fit < NotableGain * farm.Density)
            return null;

        var desktops = (double?)_run.Result.Run.Setup.PoolSize / _run.PhysicalHosts;
        return Finding.Warning(
            "idle-desktops",
            $"Memory limits {farm.Configuration} to {Say.Count(farm.Density, "user")} "
                + $"on a host with {Say.Load(desktops)} desktops powered on, and those with no user hold memory too. "
                + "In proportion, "
                + $"about {Say.Load(fit)} desktops that are all in use fit within {Say.Percent(_limit)} of its memory.",
            $"Test again with {Say.Load(fit)} desktops on each host."
        ) with
        {
            Doubt = "desktops with no user held memory too",
        };
    }

    public Finding? FullFromStart(string configuration)
    {
        if (!IsHighFromStart && !_reclaimsFromStart)
            return null;

        var state = _reclaimsFromStart
            ? "was already ballooning or swapping"
            : $"already had {Say.Percent(_usedAtStart)} of its memory in use";
        var meaning = _run.IsPool
            ? "The desktops of a pool are all powered on before the test, "
                + "so their number sets the memory, and not the load."
            : "That comes from the VMs that are powered on, "
                + "and not from the load, so it sets no limit on the number of users.";
        var estimate = DesktopsThatFit is { } desktops
            ? " In proportion, "
                + $"at most about {Say.Load(desktops)} desktops fit within {Say.Percent(_limit)} of one host's memory."
            : "";
        return Finding.Warning(
            "memory-high-from-start",
            $"In run {_run.Name} of {configuration}, the physical host {state} when the load began. "
                + $"{meaning}{estimate}",
            "Power on fewer VMs, give each less memory, or add memory to the host. Then test again."
        ) with
        {
            Doubt = "the physical host was short of memory before the load began",
        };
    }

    /// <summary>
    /// In percent of this host's memory: a desktop's share of what the idle pool wanted, and what a session added.
    /// </summary>
    private double? WantedByDesktop(List<Sample> used)
    {
        var wanted = WithBalloon(used)
            ?? [.. used.TakeWhile(sample => sample.Value < FullPercent).DefaultIfEmpty(used[0])];
        var first = wanted[0];
        var highest = wanted.MaxBy(sample => sample.Value);
        var sessions = _run.LoggedOn.At(highest.AtMs) - _run.LoggedOn.At(first.AtMs);
        var addedBySession = sessions > 0 ? (highest.Value - first.Value) / sessions : 0;
        return (first.Value / _run.Result.Run.Setup.PoolSize) + addedBySession;
    }

    /// <summary>
    /// What the VMs wanted, which can be over 100%. Null unless the balloon and the host's size are known.
    /// </summary>
    private List<Sample>? WithBalloon(List<Sample> used)
    {
        var name = used[0].Machine;
        var balloon = ByMachine(Metrics.MemoryBallooned).Find(samples => samples[0].Machine == name);
        var host = _run.Result.Run.Machines.FirstOrDefault(each =>
            each.Role == MachineRole.PhysicalHost && each.Name == name
        );
        var hasSize = double.TryParse(host?.Facts.GetValueOrDefault(Facts.MemoryMb), out var hostMb);
        if (balloon is null || !hasSize || hostMb <= 0)
            return null;

        var wanted =
            from sample in used
            join taken in balloon on sample.AtMs equals taken.AtMs
            select sample with
            {
                Value = sample.Value + (100 * taken.Value / hostMb),
            };
        var joined = wanted.ToList();
        return joined.Count > 0 ? joined : null;
    }

    private List<List<Sample>> ByMachine(string metric) =>
        [
            .. _run.Samples(MachineRole.PhysicalHost, metric)
                .GroupBy(sample => sample.Machine)
                .Select(samples => samples.ToList()),
        ];

    /// <summary>For each host, the load at the last sample before the counter rose.</summary>
    private IEnumerable<Onset> Onsets(string metric, string what) =>
        from samples in ByMachine(metric)
        let rise = samples.FindIndex(sample => sample.Value > samples[0].Value + LeastReclaimedMb)
        where rise > 0
        select new Onset(what, _run.LoggedOn.At(samples[rise - 1].AtMs));

    /// <param name="Load">The load of the whole run, and not of one physical host.</param>
    internal sealed record Onset(string What, int Load);
}
