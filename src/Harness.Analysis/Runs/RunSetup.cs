using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Analysis.Sizing;
using Harness.Protocol;
using Harness.Protocol.Settings;

namespace Harness.Analysis.Runs;

/// <summary>What analysis needs of a scenario.</summary>
public sealed record RunSetup
{
    public TestKind Test { get; init; }

    /// <summary>The load that was planned. Absent when only the responses are known.</summary>
    public Ramp? Ramp { get; init; }

    /// <summary>Absent unless the test is a dwell.</summary>
    public DwellSettings? Dwell { get; init; }

    /// <summary>How often each session runs the probe.</summary>
    public TimeSpan ProbeEvery { get; init; } = TimeSpan.FromMinutes(2);

    /// <summary>How many single-user desktops the target has. Absent for session hosts that users share.</summary>
    public int? PoolSize { get; init; }

    /// <summary>Absent when the scenario does not say.</summary>
    public GuestMitigations? Mitigations { get; init; }

    public Limits Limits { get; init; } = new();

    public VsiMaxRule VsiMax { get; init; } = new();

    public Gates Gates { get; init; } = new();

    public double ProbeScale { get; init; } = 1;

    public int? PhysicalHosts { get; init; }

    public double? LaunchesPerMinute { get; init; }

    public SizingPlan Sizing { get; init; } = new();

    /// <summary>The arguments of <c>run</c> that would make this run again.</summary>
    public IReadOnlyList<string> Invocation { get; init; } = [];

    /// <summary>The client that opened the sessions, in words.</summary>
    public string? Client { get; init; }

    /// <summary>The whole resolved scenario, by dotted key.</summary>
    public IReadOnlyDictionary<string, string> Settings { get; init; } = new Dictionary<string, string>();

    internal double StandardMarginMs => 1000 * ProbeScale;

    public RunSetup WithThreshold(double ms) =>
        this with
        {
            Limits = Limits with { Threshold = new Threshold { Absolute = TimeSpan.FromMilliseconds(ms) } },
        };
}

public sealed record Limits
{
    [Description(
        "The response that counts as too slow: one of margin, factor and absolute. "
            + "The default is a margin of 1s times probe.scale."
    )]
    public Threshold Threshold { get; init; } = new();

    [
        Description("A session that makes no progress for this long is silent, and is not counted as load."),
        Range(1, 86_400)
    ]
    public TimeSpan SilentAfter { get; init; } = TimeSpan.FromSeconds(60);
}

public sealed record Threshold
{
    [Description("The baseline plus this time."), Range(0.001, 3600)]
    public TimeSpan? Margin { get; init; }

    [Description("The baseline times this number."), Range(1.05, 1000)]
    public double? Factor { get; init; }

    [Description("This time, whatever the baseline."), Range(0.001, 3600)]
    public TimeSpan? Absolute { get; init; }

    internal double Above(double baselineMs, double standardMarginMs)
    {
        if (Absolute is { } absolute)
            return absolute.TotalMilliseconds;
        if (Factor is { } factor)
            return baselineMs * factor;
        return baselineMs + (Margin?.TotalMilliseconds ?? standardMarginMs);
    }
}

public sealed record VsiMaxRule
{
    [Description("The VSImax baseline is taken from this many of the fastest responses."), Range(1, 10_000)]
    public int Fastest { get; init; } = 15;

    [Description("How many of those, from the fastest on, are left out."), Range(0, 10_000)]
    public int Dropped { get; init; } = 2;

    [
        Description("The VSImax index averages this many recent responses, plus window_per_session for each session."),
        Range(3, 10_000)
    ]
    public int Window { get; init; } = 5;

    [Description("Responses added to the window for each session."), Range(0, 100)]
    public double WindowPerSession { get; init; } = 0.4;

    [Description("The share left out at each end of the window, at least one response."), Range(0, 0.3), Share]
    public double Trim { get; init; } = 0.05;

    [
        Description(
            "The VSImax threshold, as time over the VSImax baseline. The default is limits.threshold, applied to it."
        ),
        Range(0.001, 3600)
    ]
    public TimeSpan? Margin { get; init; }
}
