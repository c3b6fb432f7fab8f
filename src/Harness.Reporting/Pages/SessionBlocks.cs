using Harness.Analysis;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>A run's sessions and their logons. Each session is accounted for.</summary>
internal static class SessionBlocks
{
    public static Block[] Of(RunResult result)
    {
        if (result is not { Activity: not null, Run.Timeline: { } timeline })
            return [];
        List<Block> blocks = [.. OverTime(result, timeline), Counts(result.Sessions), Ends(result.Run.Sessions)];
        if (timeline.End == RunEnd.Saturated)
            blocks.Add(new Paragraph("The ramp stopped by itself, once it was well past saturation."));
        return [.. blocks];
    }

    /// <summary>A dwell has a chart of its load already, so this one is only for sessions in trouble.</summary>
    public static Block[] OverTime(RunResult result, Timeline timeline)
    {
        var activity = result.Activity!;
        var hasTrouble = activity.Silent.Peak + activity.Stuck.Peak + activity.Failed.Peak > 0;
        return result.Dwell is null || hasTrouble ? [new ChartBlock(SessionCharts.OverTime(activity, timeline))] : [];
    }

    public static Block[] Logons(RunResult result)
    {
        if (result.Logons is not { TotalMs: not null } all)
            return [];
        string[] head = ["Active sessions", "Logons", "Failed", "Mean", "Median", "95th percentile", "Slowest"];
        var rows = result.LogonsByLoad.Select(band => Row(SessionCharts.LoadOf(band), band)).Append(Row("All", all));
        return
        [
            new ChartBlock(SessionCharts.Logons(result.LogonsByLoad)),
            new Table(head, [.. rows]) { HasTotal = true },
            new Paragraph(LogonAccount.Of(result)),
        ];
    }

    private static string[] Row(string label, LogonFigures logons) =>
        [
            label,
            Say.Number(logons.TotalMs?.Count ?? 0),
            Say.Number(logons.Failed),
            Say.Time(logons.TotalMs?.Mean),
            Say.Time(logons.TotalMs?.Median),
            Say.Time(logons.TotalMs?.P95),
            Say.Time(logons.TotalMs?.Max),
        ];

    private static Table Counts(SessionCounts count)
    {
        int?[] numbers = [count.Launched, count.Started, count.PeakLoad, count.Failed, count.Silent, count.Stuck];
        string[] head = ["Launched", "Started", "Peak load", "Failed", "Silent", "Stuck"];
        var row = Array.ConvertAll(numbers, number => Say.Number(number));
        return new Table(head, [row], TextColumns: 0);
    }

    private static Table Ends(IReadOnlyList<Session> sessions)
    {
        var rows = sessions
            .GroupBy(session => session.End is { } end ? Say.Word(end) : "still open when the recording ended")
            .OrderByDescending(alike => alike.Count())
            .Select(alike => new[] { alike.Key, Say.Number(alike.Count()) })
            .Append(["All", Say.Number(sessions.Count)]);
        return new Table(["How the sessions ended", "Sessions"], [.. rows]) { HasTotal = true };
    }
}
