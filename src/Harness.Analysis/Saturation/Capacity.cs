namespace Harness.Analysis.Saturation;

public enum Limit
{
    Response,
    Silence,
    Logon,
    Failures,
}

/// <param name="Sessions">A lower bound unless <paramref name="Reached"/>. Absent when the run supports no figure.</param>
/// <param name="Low">With <paramref name="High"/>, a 95% interval within this run. It does not cover the spread between runs.</param>
public sealed record Capacity(
    double? Sessions,
    bool Reached,
    Limit? Limit = null,
    double? Low = null,
    double? High = null
)
{
    public static Capacity Unknown { get; } = new(null, false);

    /// <summary>The lower of the two, where <paramref name="other"/> is a limit that was met.</summary>
    internal Capacity LimitedBy(Capacity? other) =>
        other?.Sessions is not { } limit || Sessions is not { } own || (Reached && own <= limit)
            ? this
            : other with
            {
                Sessions = Math.Min(own, limit),
            };
}
