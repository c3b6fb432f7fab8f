using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Html;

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

    public static Page Of(string name, RunResult? soFar) =>
        soFar is not { Activity: { } activity, Run.Timeline: { } timeline }
            ? new("Live", name, "", "No run has begun yet.", false, [], []) { Refreshes = true }
            : new(
                "Live",
                soFar.Name,
                $"{Say.Word(timeline.PhaseAt(double.MaxValue))} · as of {Say.Time(timeline.EndMs)} into the run · {Say.Count(soFar.Responses, "response")}",
                Answer(soFar),
                soFar.Simulated,
                [
                    .. new[]
                    {
                        ("Launched", activity.Launched),
                        ("Active", activity.Load),
                        ("Silent", activity.Silent),
                        ("Stuck", activity.Stuck),
                        ("Failed", activity.Failed),
                    }.Select(count => new Tile(count.Item1, Say.Number(count.Item2.At(double.MaxValue)), "sessions")),
                    new("Baseline", Say.Time(soFar.BaselineMs), $"threshold {Say.Time(soFar.ThresholdMs)}"),
                ],
                [
                    new("Findings", [FindingList.Of([.. soFar.Findings.ExceptBy(Premature, finding => finding.Id)])]),
                    new("Response against load", soFar.Responses == 0 ? [] : [new Figures(ResponseChart.Of(soFar))]),
                    new("Sessions over time", [new Figures(SessionCharts.OverTime(activity, timeline))]),
                    new(
                        "Logon time against load",
                        soFar.Logons?.TotalMs is null ? [] : [new Figures(SessionCharts.Logons(soFar.LogonsByLoad))]
                    ),
                    new("Session hosts", soFar.Hosts.Count == 0 ? [] : [Hosts(soFar)]),
                    new("Launchers", ClientBlocks.Launchers(soFar)),
                ]
            )
            {
                Refreshes = true,
                Doubtful = !soFar.Valid,
            };

    private static string Answer(RunResult soFar) =>
        soFar switch
        {
            { Valid: false } or { Test: TestKind.Steady, Held: false } => $"So far: {soFar.Answer}",
            { Test: TestKind.Storm } =>
                $"So far, {soFar.ReadySessions} of {Say.Count(soFar.PlannedSessions, "session")} became ready.",

            { Test: TestKind.Steady } => "No window of the hold has failed so far.",
            // Every run that has no end yet is provisional, so that goes without saying.
            { Capacity.Reached: true } => $"So far: {(soFar with { Findings = [] }).Answer}",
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
        return new(
            ["Session host", "Sessions", "Median response", "CPU now", "Memory now"],
            [
                .. soFar.Hosts.Select(host =>
                    new[]
                    {
                        host.Name,
                        $"{host.Sessions}",
                        Say.Time(host.ResponseMs?.Median),
                        Now(host, Metrics.Cpu),
                        Now(host, Metrics.Memory),
                    }
                ),
            ]
        );
    }
}
