namespace Harness.Analysis.Dwells;

/// <summary>What a dwell's capacity rests on.</summary>
/// <param name="LoggedOn">The sessions that were logged on at its end, whether they worked or not.</param>
/// <param name="Step">What each fast response added to the target, and each slow one took off.</param>
/// <param name="Tolerance">The share by which the target could still move when the count began.</param>
public sealed record DwellResult(double Guess, int LoggedOn, double Step, double Tolerance)
{
    /// <summary>The finding after which the run is worth repeating, with <see cref="Mean"/> as its guess.</summary>
    public const string GuessTooHigh = "dwell-guess-too-high";

    /// <summary>Absent until the load has settled.</summary>
    public double? CountFromMs { get; init; }

    /// <summary>Absent until the count is complete.</summary>
    public double? CountToMs { get; init; }

    /// <summary>The mean load of a complete count, even if the dwell was rejected.</summary>
    public double? Mean { get; init; }

    /// <summary>The mean load of each quarter of the count.</summary>
    public IReadOnlyList<double> BlockMeans { get; init; } = [];

    /// <summary>The number of responses within the count.</summary>
    public int Responses { get; init; }

    /// <summary>
    /// The share of those responses that were slow. It is near one half when the load was at the capacity.
    /// </summary>
    public double? SlowShare { get; init; }

    /// <summary>The target wanted more sessions than could be logged on, so the mean is only a lower bound.</summary>
    public bool IsCapped { get; init; }

    /// <summary>The id of the finding that made the run invalid, if one did.</summary>
    public string? Rejection { get; init; }

    /// <summary>That finding's message.</summary>
    public string? RejectedBecause { get; init; }

    internal bool IsInCount(double ms) => ms >= CountFromMs && ms < CountToMs;
}
