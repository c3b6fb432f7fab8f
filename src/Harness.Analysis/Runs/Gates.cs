using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Analysis.Runs;

public sealed record Gates
{
    [Description("The run fails if its capacity is below this number of sessions."), Range(0, 1_000_000)]
    public double? MinCapacity { get; init; }

    [Description("The run fails if its baseline is slower than this.")]
    public TimeSpan? MaxBaseline { get; init; }

    [Description(
        "The slowest 95th percentile of logons: all of a steady or storm test, and a ramp's up to its capacity."
    )]
    public TimeSpan? MaxLogonP95 { get; init; }

    [Description("The longest time from the start of the ramp until every session is ready.")]
    public TimeSpan? AllReadyWithin { get; init; }

    [Description("The run fails if more sessions than this get stuck."), Range(0, 1_000_000)]
    public int? MaxStuck { get; init; }

    [Description("The run fails if more logons than this fail."), Range(0, 1_000_000)]
    public int? MaxFailed { get; init; }

    [Description("The run fails if more sessions than this are disconnected."), Range(0, 1_000_000)]
    public int? MaxDisconnected { get; init; }

    [
        Description("Each window of a hold is judged alone. The default is 15m, and a short hold has four."),
        Range(1, 86_400)
    ]
    public TimeSpan? Window { get; init; }

    [
        Description("The share of slow responses that no window may clearly pass. A steady test's default is 0.1."),
        Range(0.0, 1.0),
        Share
    ]
    public double? MaxSlowShare { get; init; }

    [
        Description("The share by which the median response may grow from the hold's first window to its last."),
        Range(0.0, 10.0),
        Share
    ]
    public double? MaxDrift { get; init; }

    [Description("Limits for timers, by name.")]
    public IReadOnlyDictionary<string, TimerGate>? Timers { get; init; }

    [
        Description(
            "Limits for counters, such as cpu.utilization or physical.memory.utilization. "
                + "A percentage is given as a share."
        ),
        Range(0.0, 1e15),
        Share
    ]
    public IReadOnlyDictionary<string, double>? Counters { get; init; }
}

public sealed record TimerGate
{
    [Description("The run fails if the timer's 95th percentile is slower than this.")]
    public TimeSpan? P95 { get; init; }

    [Description("The share of its attempts that may fail or time out."), Range(0.0, 1.0), Share]
    public double? MaxFailed { get; init; }
}
