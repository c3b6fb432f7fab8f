namespace Harness.Analysis.Holds;

/// <summary>How the hold of a run went, window by window.</summary>
/// <param name="Sessions">The load that was to be held.</param>
/// <param name="SlowShare">The share of all its responses that were slow.</param>
public sealed record HoldFigures(
    double LengthMs,
    int Sessions,
    double MaxSlowShare,
    double? SlowShare,
    IReadOnlyList<HoldWindow> Windows
)
{
    /// <summary>Absent when nothing went wrong, but the hold was cut short or has no response.</summary>
    public bool? Held { get; init; }

    public double? NotHeldFromMs => FirstFault?.FromMs;

    /// <summary>By what share the median response of the last window is above that of the first.</summary>
    public double? Drift =>
        Windows is [{ MedianMs: > 0 } first, .., var last] ? (last.MedianMs / first.MedianMs) - 1 : null;

    public int Responses => Windows.Sum(window => window.Responses);

    internal HoldWindow? FirstFault => Windows.FirstOrDefault(window => window.Fault is not null);
}
