using Harness.Analysis.Runs;

namespace Harness.TestHost;

/// <summary>
/// A simulated host and its users. It shares no code with the product's model. By default it carries 106 sessions.
/// </summary>
internal sealed record HostDesign(HostCase Case)
{
    public int Cores { get; init; } = 8;

    public double Speed { get; init; } = 1;

    /// <summary>The CPU time of an action, and of the probe.</summary>
    public double WorkMs { get; init; } = 800;

    /// <summary>With <see cref="LogonMs"/> and <see cref="ProbeEveryMs"/>, a mean.</summary>
    public double ThinkMs { get; init; } = 10_000;

    public double LogonMs { get; init; } = 15_000;

    public double ProbeEveryMs { get; init; } = 120_000;

    /// <summary>The threshold over the baseline. A probe that stalls takes 2 to 10 times this longer.</summary>
    public double MarginMs { get; init; } = 1000;

    /// <summary>An order reaches its session within this time, and so does a response the controller.</summary>
    public double HeartbeatMs { get; init; }

    public DwellSettings Dwell { get; init; } = new();

    /// <summary>One or two cores with a few sessions, and a dwell of about a minute.</summary>
    public static HostDesign Small(int cores, double thinkMs) =>
        new(HostCase.Typical)
        {
            Cores = cores,
            WorkMs = 100,
            ThinkMs = thinkMs,
            LogonMs = 500,
            ProbeEveryMs = 2000,
            MarginMs = 125,
            HeartbeatMs = 1000,
            Dwell = new DwellSettings
            {
                Logons = TimeSpan.FromSeconds(15),
                Settle = TimeSpan.FromSeconds(10),
                Count = TimeSpan.FromSeconds(40),
            },
        };
}
