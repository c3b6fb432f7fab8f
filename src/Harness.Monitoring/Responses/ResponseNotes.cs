using Harness.Analysis;
using Harness.Analysis.Findings;

namespace Harness.Monitoring.Responses;

/// <summary>What a reader should know of the cells that did not count, and of a load that was not given.</summary>
internal static class ResponseNotes
{
    /// <summary>Up to this share of the rows can be lost without moving a capacity.</summary>
    private const double HarmlessShare = 0.01;

    /// <summary>Likewise, the share of the peak by which the load may be off.</summary>
    private const double HarmlessLoadError = 0.02;

    private const double MinuteMs = 60_000;
    private const int LeastRowsForCoarseTimes = 20;
    private const string GiveTimeouts =
        "Give a timeout the time that it was allowed, or write timed-out in a column 'outcome'.";

    public static Finding? Empty(List<int> lines, int rows)
    {
        if (lines.Count == 0)
            return null;

        var count = Say.Count(lines.Count, "row");
        return Finding.Warning(
            "empty-responses",
            $"{count} had no response and could not be used: {RowList.Lines(lines)}. "
                + "If those were timeouts, the capacity is overstated.",
            GiveTimeouts
        ) with
        {
            Doubt = lines.Count > HarmlessShare * rows ? "rows without a response may have been timeouts" : null,
        };
    }

    public static Finding? Zeros(List<ResponseRow> zeros, int rows)
    {
        if (zeros.Count == 0)
            return null;

        var lines = RowList.Lines(zeros.Select(row => row.Line));
        return Finding.Warning(
            "zero-responses",
            $"{zeros.Count:#,0} of {Say.Count(rows, "row")} had a response of 0 ms and did not count: {lines}. "
                + "Some tools write 0 for a timeout. If these were timeouts, the capacity may be overstated.",
            GiveTimeouts
        ) with
        {
            Doubt = zeros.Count > HarmlessShare * rows ? "responses of 0 ms may have been timeouts" : null,
        };
    }

    public static Finding? Unused(IReadOnlyList<string> columns)
    {
        if (columns.Count == 0)
            return null;
        return Finding.Info(
            "unused-columns",
            $"{Say.Count(columns.Count, "column")} did not count: {RowList.Of(columns)}.",
            "If one holds the time, session, host, active_sessions, phase or outcome, say so, "
                + "as in --column Server=host."
        );
    }

    public static Finding InferredLoad() =>
        Finding.Info(
            "load-inferred",
            "The load was worked out from when each session responded. "
                + "A session counts only from its first response, so the capacity is a little understated.",
            "Add a column active_sessions."
        );

    /// <summary>For an inferred load. Every session of a minute then counts from that minute's start.</summary>
    public static Finding? CoarseTimes(List<ResponseRow> rows)
    {
        var minutes = rows.GroupBy(row => row.Response.AtMs, row => row.Response.Load).ToList();
        var isCoarse =
            rows.Count >= LeastRowsForCoarseTimes
            && minutes.Count < rows.Count
            && minutes.TrueForAll(minute => minute.Key % MinuteMs == 0);
        if (!isCoarse)
            return null;

        var loads = minutes.OrderBy(minute => minute.Key).Select(minute => minute.First()).ToList();
        var mostInAMinute = loads.Zip(loads.Prepend(0), (load, earlier) => load - earlier).Max();
        var matters = mostInAMinute / 2.0 > HarmlessLoadError * loads.Max();
        var error = Say.Count(mostInAMinute, "session");
        return Finding.Warning(
            "coarse-times",
            "The times have no seconds, as when a spreadsheet has saved the file, "
                + "and the load was worked out from them. "
                + $"Each session counts from the start of its minute, so the capacity is overstated, by up to {error}.",
            "Use the file as the tool wrote it, or add a column active_sessions."
        ) with
        {
            Doubt = matters ? "the times lost their seconds, which overstates the load" : null,
        };
    }
}
