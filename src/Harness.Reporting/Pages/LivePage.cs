using Harness.Analysis;
using Harness.Analysis.Load;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

/// <summary>A run in progress, with the report's own charts and tables.</summary>
internal static class LivePage
{
    /// <summary>These judge a whole run, and would hold for any that has just begun.</summary>
    private static readonly string[] Premature =
    [
        "unfinished",
        "not-reached",
        "short-overshoot",
        "too-few-responses",
        "wide-interval",
    ];

    public static Page Of(string name, RunResult? soFar)
    {
        if (soFar is not { Activity: { } activity, Run.Timeline: { } timeline })
            return new("Live", name, "", "No run is under way.", false, [], []) { Refreshes = true };

        var dwell = DwellProgress.Of(soFar.Run);
        var stage = dwell?.Stage ?? Say.Word(timeline.PhaseAt(double.MaxValue));
        var responses = Say.Count(soFar.Responses, "response");
        var subtitle = $"{stage} · as of {Say.Time(timeline.EndMs)} into the run · {responses}";
        var answer = dwell is not null && soFar.Valid && soFar.Capacity.Sessions is null ? dwell.Doing : Answer(soFar);

        var findings = soFar.Findings.ExceptBy(Premature, finding => finding.Id).ToList();
        Section[] sections =
        [
            new("Findings", [FindingList.Of(findings)]),
            .. dwell is null ? AgainstLoad(soFar, activity, timeline) : OverTime(soFar, timeline),
            new("Session hosts", soFar.Hosts.Count == 0 ? [] : [Hosts(soFar)]),
            new("Launchers", ClientBlocks.Launchers(soFar)),
        ];
        var tiles = Tiles(soFar, activity, dwell).ToList();
        return new Page("Live", soFar.Name, subtitle, answer, soFar.Simulated, tiles, sections)
        {
            Refreshes = true,
            Doubtful = !soFar.Valid,
        };
    }

    private static IEnumerable<Tile> Tiles(RunResult soFar, Activity activity, DwellProgress? dwell)
    {
        static Tile Now(string label, CountOverTime count) =>
            new(label, Say.Number(count.At(double.MaxValue)), "sessions");
        yield return Now("Launched", activity.Launched);
        if (dwell is null)
        {
            yield return Now("Active", activity.Load);
        }
        else
        {
            yield return Now("Working", activity.Load) with
            {
                Note = dwell.Target is { } target ? $"sessions; target {target:0.0}" : "sessions",
            };
            yield return Now("Paused", activity.Paused);
        }
        yield return Now("Silent", activity.Silent);
        yield return Now("Stuck", activity.Stuck);
        yield return Now("Failed", activity.Failed);
        yield return new Tile("Baseline", Say.Time(soFar.BaselineMs), $"threshold {Say.Time(soFar.ThresholdMs)}");
    }

    private static Section[] AgainstLoad(RunResult soFar, Activity activity, Timeline timeline) =>
        [
            new("Response against load", ResponseBlocks.Of(soFar)),
            new("Sessions over time", [new ChartBlock(SessionCharts.OverTime(activity, timeline))]),
            new(
                "Logon time against load",
                soFar.Logons?.TotalMs is null ? [] : [new ChartBlock(SessionCharts.Logons(soFar.LogonsByLoad))]
            ),
        ];

    private static Section[] OverTime(RunResult soFar, Timeline timeline) =>
        [
            new("Load over time", DwellBlocks.Load(soFar)),
            new("Responses over time", DwellBlocks.Responses(soFar)),
            new("Sessions over time", SessionBlocks.OverTime(soFar, timeline)),
        ];

    private static string Answer(RunResult soFar) =>
        soFar switch
        {
            { Valid: false } or { Test: TestKind.Steady, Held: false } => $"So far: {soFar.Answer}",
            { Test: TestKind.Storm } =>
                $"So far, {soFar.ReadySessions} of {Say.Count(soFar.PlannedSessions, "session")} became ready.",

            { Test: TestKind.Steady } => "No window of the hold has failed so far.",
            // Every run that has no end yet is provisional, so that goes without saying.
            { Capacity.Reached: true } or { Test: TestKind.Dwell } =>
                $"So far: {(soFar with { Findings = [] }).Answer}",
            _ => "No limit has been met so far.",
        };

    private static Table Hosts(RunResult soFar)
    {
        var latest = soFar
            .Run.Samples.Where(sample => sample.Role == MachineRole.SessionHost)
            .GroupBy(sample => (sample.Machine, sample.Metric))
            .ToDictionary(counter => counter.Key, counter => counter.MaxBy(sample => sample.AtMs).Value);
        string Now(HostFigures host, string metric) =>
            latest.TryGetValue((host.Name, metric), out var percent) ? $"{percent:0}%" : Say.Missing;

        string[] Row(HostFigures host) =>
            [
                host.Name,
                $"{host.Sessions}",
                Say.Time(host.ResponseMs?.Median),
                Now(host, Metrics.Cpu),
                Now(host, Metrics.Memory),
            ];

        string[] head = ["Session host", "Sessions", "Median response", "CPU now", "Memory now"];
        return new Table(head, [.. soFar.Hosts.Select(Row)]);
    }
}
