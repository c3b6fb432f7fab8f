using System.ComponentModel;
using System.ComponentModel.DataAnnotations;

namespace Harness.Protocol;

public sealed record Ramp
{
    [Description("The most sessions to launch."), Required, Range(1, 50_000)]
    public int Sessions { get; init; } = 1;

    [Description("The time over which the launches are evenly spread."), Required]
    public TimeSpan Over { get; init; }

    [Description("How long to stay at full load after the last logon.")]
    public TimeSpan Hold { get; init; } = TimeSpan.FromMinutes(2);

    [Description(
        "Stop about 20% past saturation, instead of launching every session. Steady and storm tests never do."
    )]
    public bool StopEarly { get; init; } = true;

    /// <summary>
    /// When a session is due, from the start of the ramp. The first is already there: it measured the baseline.
    /// </summary>
    public TimeSpan Due(int session) => Over * (session - 1) / Sessions;
}
