namespace Harness.Analysis.Saturation;

public enum Limit
{
    Response,
    Silence,
    Logon,
    Failures,
}

/// <param name="Sessions">
/// A lower bound unless <paramref name="Reached"/>. Absent when the run supports no figure.
/// </param>
/// <param name="Low">
/// With <paramref name="High"/>, a 95% interval.
/// For one run, it covers the spread between runs only with an <see cref="AssumedSpread"/>.
/// </param>
public sealed record Capacity(
    double? Sessions,
    bool Reached,
    Limit? Limit = null,
    double? Low = null,
    double? High = null
)
{
    /// <summary>The spread between runs that is assumed unless the user gives one.</summary>
    public const double UsualSpread = 0.03;

    public static Capacity Unknown { get; } = new(null, false);

    /// <summary>
    /// The standard deviation between runs that the interval allows for, as a share. Absent when it assumes none.
    /// </summary>
    public double? AssumedSpread { get; private init; }

    /// <summary>
    /// Half of the interval that the run's own responses give. Present with <see cref="AssumedSpread"/>.
    /// </summary>
    public double? HalfWidthWithinRun { get; private init; }

    /// <summary>Widens one run's interval by what one run cannot see: a slow drift, and the luck of one boot.</summary>
    internal Capacity WithAllowance(double spread)
    {
        if (this is not { Sessions: { } sessions, High: { } high })
            return this;

        var withinRun = HalfWidthWithinRun ?? high - sessions;
        var half = double.Hypot(withinRun, 2 * spread * sessions);
        return this with
        {
            Low = Math.Max(0, sessions - half),
            High = sessions + half,
            AssumedSpread = spread,
            HalfWidthWithinRun = withinRun,
        };
    }

    /// <summary>The lower of the two, where <paramref name="other"/> is a limit that was met.</summary>
    internal Capacity LimitedBy(Capacity? other)
    {
        if (other?.Sessions is not { } limit || Sessions is not { } own)
            return this;
        if (Reached && own <= limit)
            return this;
        return other with { Sessions = Math.Min(own, limit) };
    }
}
