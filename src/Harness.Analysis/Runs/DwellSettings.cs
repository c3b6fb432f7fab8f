using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Protocol.Settings;

namespace Harness.Analysis.Runs;

public sealed record DwellSettings
{
    [Description("The capacity that you expect. Without it, one quick ramp finds it."), Range(1, 50_000)]
    public double? Guess { get; init; }

    [Description("The time over which the first sessions are logged on."), Range(0, 86_400)]
    public TimeSpan Logons { get; init; } = TimeSpan.FromMinutes(10);

    [Description("The least time that the load gets to find the capacity, before counting begins."), Range(1, 86_400)]
    public TimeSpan Settle { get; init; } = TimeSpan.FromMinutes(2);

    [Description("How long the load is counted."), Range(1, 86_400)]
    public TimeSpan Count { get; init; } = TimeSpan.FromMinutes(10);

    [
        Description(
            "The sessions that a fast response adds to the load, and a slow one takes off. "
                + "The default is 0.2 x probe.every / settle, and more for a guess under 50."
        ),
        Range(0.0001, 10)
    ]
    public double? Step { get; init; }

    [
        Description(
            "The load has settled when it moves by no more than this share in half of settle. "
                + "The default is 2%, or what chance alone moves it by."
        ),
        Range(0.001, 1),
        Share
    ]
    public double? Tolerance { get; init; }

    /// <summary>From the end of the baseline to the drain, when the guess is good: 23 minutes by default.</summary>
    public TimeSpan UsualLength => Logons + (1.5 * Settle) + Count;

    /// <summary>
    /// A resumed session first thinks for up to this long, so that sessions resumed together do not act together.
    /// </summary>
    public TimeSpan ResumeWithin => Settle / 12;
}
