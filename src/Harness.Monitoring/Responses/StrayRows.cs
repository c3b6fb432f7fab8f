using Harness.Analysis;
using Harness.Analysis.Findings;
using MathNet.Numerics.Statistics;

namespace Harness.Monitoring.Responses;

/// <summary>
/// One mistyped load or time would pass for the peak or the end of the run, so such a row is left out and named.
/// </summary>
internal static class StrayRows
{
    /// <summary>Fewer rows do not show what is usual.</summary>
    private const int LeastRows = 20;

    private const int Neighbours = 5;
    private const int LeastJump = 3;
    private const double JumpShare = 0.04;
    private const double UsualStepQuantile = 0.9;
    private const double UsualSteps = 3;

    /// <summary>More strays than this are the file's own order, and no slips.</summary>
    private const double MostStrayShare = 0.05;

    /// <summary>
    /// Leaves out the first or the last row, if it lies further from the others than those last altogether.
    /// </summary>
    public static List<ResponseRow> WithoutStrayTimes(List<ResponseRow> rows, List<Finding> notes)
    {
        if (rows.Count < LeastRows)
            return rows;

        var byTime = rows.OrderBy(row => row.Response.AtMs).ToList();
        var from = byTime[1].Response.AtMs;
        var to = byTime[^2].Response.AtMs;
        double Distance(ResponseRow row) => Math.Max(from - row.Response.AtMs, row.Response.AtMs - to);
        var strays = new[] { byTime[0], byTime[^1] }.Where(row => to > from && Distance(row) > to - from).ToList();
        if (strays.Count == 0)
            return rows;

        var distances = strays.Select(row => $"line {row.Line} lies {Say.Time(Distance(row))} from them");
        var evidence = string.Join(", and ", distances);
        notes.Add(
            Finding.Warning(
                "stray-time",
                $"The other rows cover {Say.Time(to - from)}, but {evidence}. That looks mistyped, so it was left out.",
                "Correct the time, or delete the row."
            ) with
            {
                Doubt = "a row has a time that does not fit the others",
            }
        );
        return rows.FindAll(row => !strays.Contains(row));
    }

    /// <summary>
    /// Leaves out rows whose load is far from that of the rows before and after: in time, or else in the file.
    /// </summary>
    public static List<ResponseRow> WithoutStrayLoads(List<ResponseRow> rows, bool hasTimes, List<Finding> notes)
    {
        if (rows.Count < LeastRows)
            return rows;

        var inOrder = hasTimes ? [.. rows.OrderBy(row => row.Response.AtMs)] : rows;
        var strays = FindStrayLoads(inOrder).ToList();
        if (strays.Count == 0 || strays.Count > MostStrayShare * rows.Count)
            return rows;

        var evidence = strays.ConvertAll(stray =>
            $"line {stray.Row.Line} has {stray.Row.Response.Load:#,0} sessions among rows with about "
            + $"{stray.Expected:#,0}"
        );
        var count = Say.Count(strays.Count, "row");
        var suspects = hasTimes ? "active_sessions or the time" : "active_sessions";
        notes.Add(
            Finding.Warning(
                "stray-load",
                $"{count} did not count, because the load does not fit the rows around it: {RowList.Of(evidence)}.",
                $"Correct {suspects} there, or delete the row."
            ) with
            {
                Doubt = "a row has a load that does not fit the rows around it",
            }
        );
        var lines = strays.Select(stray => stray.Row.Line).ToHashSet();
        return rows.FindAll(row => !lines.Contains(row.Line));
    }

    private static IEnumerable<(ResponseRow Row, int Expected)> FindStrayLoads(List<ResponseRow> inOrder)
    {
        int[] loads = [.. inOrder.Select(row => row.Response.Load)];
        var steps = loads.Zip(loads.Skip(1), (earlier, later) => (double)Math.Abs(later - earlier));
        var usualStep = steps.Quantile(UsualStepQuantile);
        for (var i = 0; i < loads.Length; i++)
        {
            var before = Median(loads.AsSpan(Math.Max(0, i - Neighbours)..i));
            var after = Median(loads.AsSpan((i + 1)..Math.Min(loads.Length, i + 1 + Neighbours)));
            // A run may begin and end at any low load, and its last step may be a large one.
            var low = Math.Min(before, after);
            var high = Math.Max(Math.Max(before, after), i == loads.Length - 1 ? loads[i - 1] : 0);
            var tolerance = Math.Max(LeastJump, JumpShare * high) + (UsualSteps * usualStep);
            if (loads[i] > high + tolerance)
                yield return (inOrder[i], high);
            else if (loads[i] < low - tolerance)
                yield return (inOrder[i], low);
        }
    }

    /// <returns>0 for none.</returns>
    private static int Median(ReadOnlySpan<int> loads)
    {
        Span<int> sorted = stackalloc int[loads.Length];
        loads.CopyTo(sorted);
        sorted.Sort();
        return sorted.IsEmpty ? 0 : sorted[sorted.Length / 2];
    }
}
