using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;

namespace Harness.Monitoring.Responses;

/// <summary>
/// Gives phases to the rows of a file that has none, and accounts for the rows that a phase leaves out.
/// </summary>
internal static class InferredPhases
{
    /// <summary>Sessions log off faster than they log on, so a drain is a small part of a file.</summary>
    private const double UsualDrainShare = 1 / 3.0;

    private const double FallenBelow = 0.5;
    private const double RiseOfARamp = 0.25;
    private const int LeastRise = 5;

    public static List<ResponseRow> Mark(List<ResponseRow> rows, bool hasTimes, List<Finding> notes)
    {
        var order = Enumerable.Range(0, rows.Count).OrderBy(i => rows[i].Response.AtMs).ToList();
        var inOrder = order.ConvertAll(i => rows[i]);
        var lastRamp = StartOfLastRamp(inOrder);
        if (lastRamp > 0)
            notes.Add(SeveralRamps(inOrder[lastRamp]));

        var phases = LoadCurve.Phases(inOrder[lastRamp..].ConvertAll(row => row.Response), hasTimes);
        var marked = rows.ToList();
        foreach (var (i, phase) in order.Skip(lastRamp).Zip(phases))
            marked[i] = rows[i] with { Response = rows[i].Response with { Phase = phase } };
        if (Drain(marked) is { } drain)
            notes.Add(drain);
        return marked;
    }

    /// <summary>For a file with a column of phases.</summary>
    public static Finding? Unmeasured(List<ResponseRow> rows)
    {
        var unmeasured = rows.FindAll(row => row.Response.Phase is Phase.WarmUp or Phase.Drain);
        if (unmeasured.Count == 0)
            return null;

        var lines = RowList.Lines(unmeasured.Select(row => row.Line));
        return Finding.Info(
            "rows-not-measured",
            $"{unmeasured.Count:#,0} of {Say.Count(rows.Count, "row")} did not count, "
                + $"because their phase is warm-up or drain: {lines}.",
            "If they belong to the test, give them the phase ramp or hold."
        );
    }

    /// <summary>The lowest point before the load last climbed again; 0 if it never fell and climbed.</summary>
    private static int StartOfLastRamp(List<ResponseRow> inOrder)
    {
        var start = 0;
        var lowest = 0;
        var peak = 0;
        for (var i = 0; i < inOrder.Count; i++)
        {
            var load = inOrder[i].Response.Load;
            var trough = inOrder[lowest].Response.Load;
            var climbsAgain = trough < FallenBelow * peak && load - trough > Math.Max(LeastRise, RiseOfARamp * peak);
            if (climbsAgain)
                start = lowest;
            if (climbsAgain || load >= peak)
            {
                peak = load;
                lowest = i;
            }
            else if (load < trough)
            {
                lowest = i;
            }
        }

        return start;
    }

    private static Finding SeveralRamps(ResponseRow trough) =>
        Finding.Warning(
            "several-ramps",
            $"The load falls to {trough.Response.Load:#,0} at line {trough.Line} and then climbs again. "
                + "If the file holds several runs, they were pooled into a capacity that none of them had.",
            "Tell the runs apart in a column 'run', and use `vdi-harness compare`. "
                + "If one run passed midnight, give its times a date."
        ) with
        {
            Doubt = "the load fell and climbed again within one run",
        };

    private static Finding? Drain(List<ResponseRow> rows)
    {
        var drain = rows.Where(row => row.Response.Phase == Phase.Drain).OrderBy(row => row.Response.AtMs).ToList();
        if (drain.Count == 0)
            return null;

        var first = drain[0];
        var last = drain[^1];
        var finding = Finding.Info(
            "drain-left-out",
            $"{drain.Count:#,0} of {Say.Count(rows.Count, "row")} did not count, because sessions were logging off: "
                + $"from line {first.Line} on, "
                + $"where the load falls from {first.Response.Load:#,0} to {last.Response.Load:#,0}.",
            "If they belong to the test, add a column 'phase' with ramp, hold or drain in each row."
        );
        var isUsual = drain.Count <= UsualDrainShare * rows.Count;
        return isUsual
            ? finding
            : finding with
            {
                Severity = Severity.Warning,
                Doubt = "over a third of the responses were left out as logoff",
            };
    }
}
