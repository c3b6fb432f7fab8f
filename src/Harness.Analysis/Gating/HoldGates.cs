using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Gating;

internal static class HoldGates
{
    private const string NoHold = "the run has no hold with responses";
    private const string CutShort = "the hold was cut short";

    public static IEnumerable<GateResult> Of(RunResult result)
    {
        var gates = result.Run.Setup.Gates;
        var usual = result.Test == TestKind.Steady ? HoldAnalysis.UsualSlowShare : (double?)null;
        if ((gates.MaxSlowShare ?? usual) is { } share)
            yield return SlowShare(result.Hold, share);
        if (gates.MaxDrift is { } drift)
            yield return Drift(result.Hold, drift);
    }

    /// <summary>
    /// It passes when the load was held, so a hold cannot pass by losing the sessions that would be slow.
    /// </summary>
    private static GateResult SlowShare(HoldFigures? hold, double limit)
    {
        var worst = hold?.Windows.Max(window => window.SlowShare);
        var note = hold switch
        {
            { FirstFault.Fault: { } fault } => $"{HoldWords.Verdict(hold)}: {HoldWords.Fault(fault)}",
            null or { Responses: 0 } => NoHold,
            { Held: null } => CutShort,
            _ when worst > limit => "in the worst window, which is not clearly over the limit",
            _ => "in the worst window",
        };
        return new GateResult("max_slow_share", limit, worst, hold?.Held == true)
        {
            Unit = GateResult.Share,
            Note = note,
        };
    }

    private static GateResult Drift(HoldFigures? hold, double limit)
    {
        var gate = GateResult.AtMost("max_drift", limit, hold?.Drift, GateResult.Share);
        return hold switch
        {
            null or { Responses: 0 } => gate with { Note = NoHold },
            { Drift: null } => gate with { Note = "the hold's first or last window has no response" },
            { Held: null } => gate with { Passed = false, Note = CutShort },
            _ => gate with
            {
                Note =
                    $"the median went from {Say.Time(hold.Windows[0].MedianMs)} to "
                    + $"{Say.Time(hold.Windows[^1].MedianMs)}",
            },
        };
    }
}
