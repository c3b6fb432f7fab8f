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

    /// <summary>A pool that starts with this share of the limit passes it with its first few users, however many would fit.</summary>
    private const double NearShare = 0.9;

    /// <summary>Less than this is the rounding of a counter.</summary>
    private const double LeastReclaimedMb = 1;

    private readonly LoadedRun _run;
    private readonly double _limit;
    private readonly double? _usedAtStart;
    private readonly double? _usedAtPeak;
    private readonly bool _reclaimsFromStart;

    public PhysicalMemory(LoadedRun run, SizingPlan plan)
    {
        _run = run;
        _limit = 100 * plan.MaxMemory;
        var byMachine = ByMachine(Metrics.Memory);
        _usedAtStart = byMachine.Average(samples => (double?)samples[0].Value);
        _usedAtPeak = byMachine.Average(samples => (double?)samples.Max(sample => sample.Value));
        IsHighFromStart = plan.MaxMemory < 1 && _usedAtStart > (run.IsPool ? NearShare * _limit : _limit);

        // What was swapped out long ago stays so, but a balloon that is inflated tells of a shortage now.
        var isBallooned = ByMachine(Metrics.MemoryBallooned).Exists(samples => samples[0].Value > LeastReclaimedMb);
        var first = Onsets(Metrics.MemoryBallooned, "ballooning")
            .Concat(Onsets(Metrics.MemorySwapped, "swapping"))
            .MinBy(onset => onset.Load);
        var beginsAtOnce = first?.Load <= Math.Max(1, StartShare * run.Load.Peak);
        _reclaimsFromStart = isBallooned || beginsAtOnce;
        Reclaiming = beginsAtOnce ? null : first;
    }

    public bool IsHighFromStart { get; }

    /// <summary>Where the load made a physical host take memory back from its VMs, if it did.</summary>
    public Onset? Reclaiming { get; }

    /// <summary>
    /// For a pool that is high from the start: the desktops in use that one physical host holds within the limit. Each
    /// takes its share of what the idle pool held, and what a session added to that.
    /// </summary>
    public double? DesktopsThatFit
    {
        get
        {
            if (!IsHighFromStart || _run.Result.Run.Setup.PoolSize is not { } desktops || _run.Load.Peak == 0)
                return null;
            var idleDesktop = _usedAtStart / desktops;
            var session = (_usedAtPeak - _usedAtStart) / _run.Load.Peak;
            return _limit / (idleDesktop + session) / _run.PhysicalHosts;
        }
    }

    public Finding? Check(string configuration)
    {
        if (!IsHighFromStart && !_reclaimsFromStart)
            return null;
        var state = _reclaimsFromStart
            ? "was already ballooning or swapping"
            : $"already had {Say.Percent(_usedAtStart)} of its memory in use";
        var meaning = _run.IsPool
            ? "The desktops of a pool are all powered on before the test, so their number sets the memory, and not the load."
            : "The VMs that are powered on set that, and not the load, so it gives no limit on the users.";
        var estimate = DesktopsThatFit is { } desktops
            ? $" In proportion, at most about {Say.Load(desktops)} desktops fit within {Say.Percent(_limit)} of one host's memory."
            : "";
        return Finding.Warning(
            "memory-high-from-start",
            $"In run {_run.Name} of {configuration}, the physical host {state} when the load began. {meaning}{estimate}",
            "Power on fewer VMs, give each less memory, or add memory to the host. Then test again."
        ) with
        {
            Doubt = "the physical host's memory was nearly full before the load began",
        };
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
        select new Onset(what, _run.Load.At(samples[rise - 1].AtMs));

    /// <param name="Load">Of the whole run.</param>
    internal sealed record Onset(string What, int Load);
}
