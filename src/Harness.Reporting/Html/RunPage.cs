using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Html;

internal static class RunPage
{
    public static Page Of(RunResult result) =>
        new(
            "Capacity report",
            result.Name,
            Subtitle(result),
            result.Answer + Doubts(result),
            result.Simulated,
            Tiles(result),
            [
                new("Response against load", result.Responses == 0 ? [] : [new Figures(ResponseChart.Of(result))]),
                new("Sessions over time", Sessions(result)),
                new("Logon time against load", Logons(result)),
                new("Where the logon time goes", LogonBlocks.Of(result)),
                new("Traced operations", [.. TraceTables.Of(result.Trace, "")]),
                new("Key to frame", ClientBlocks.KeyToFrame(result)),
                new("Session hosts", [.. Hosts(result), .. Processes(result)]),
                new("Memory and CPU for each user", UsageBlocks.Of(result)),
                new("Launchers", ClientBlocks.Launchers(result)),
                new("Imported counters", [.. CounterBlocks.Of([("", result.Run.Imports)], TimeZoneInfo.Utc)]),
                new("Timers", TimerBlocks.OfRun(result)),
                new("Timers by workload", TimerBlocks.ByWorkload(result)),
                new("Gates", Gates(result)),
                new("Findings", [FindingList.Of(result.Findings)]),
                new(
                    "Environment",
                    [.. Environments.Machines(result.Run), .. Environments.Settings(result.Run), .. Overhead(result)]
                ),
                new("Method", [Method.Of(result)]),
            ]
        )
        {
            Doubtful = !result.Capacity.Reached,
        };

    private static string Subtitle(RunResult result)
    {
        var setup = result.Run.Setup;
        string?[] parts =
        [
            result.Started is { } started ? $"{started.UtcDateTime:d MMMM yyyy, HH:mm} UTC" : null,
            result.Run.Timeline is { } timeline ? Say.Time(timeline.EndMs) : null,
            setup.Settings.GetValueOrDefault("workload.name") is { } workload and not Workload.Nameless
                ? $"workload {workload}"
                : null,
            setup.Client,
            setup.PhysicalHosts > 1 ? $"in all over {setup.PhysicalHosts} physical hosts" : null,
            Say.Count(result.Responses, "response"),
        ];
        return string.Join(" · ", parts.OfType<string>());
    }

    private static string Doubts(RunResult result) =>
        result.Findings.Count(finding => finding.Severity == Severity.Warning) is > 0 and var count && result.Valid
            ? $" See the {Say.Count(count, "warning")} under Findings."
            : "";

    private static List<Tile> Tiles(RunResult result)
    {
        static string Figure(double? sessions, bool reached) =>
            sessions is null ? Say.Missing : $"{(reached ? "" : "≥ ")}{Math.Floor(sessions.Value):#,0}";
        var capacity = result.Capacity;
        return
        [
            new("Capacity", Figure(capacity.Sessions, capacity.Reached), Say.Basis(capacity)),
            new(
                "VSImax-style",
                Figure(result.Vsimax.Sessions, result.Vsimax.Reached),
                "sessions; not comparable with Login VSI's own"
            ),
            new(
                "Onset of slowdown",
                Figure(result.Onset.Sessions, result.Onset.Reached),
                "sessions, at 1.25 x baseline"
            ),
            new("Baseline", Say.Time(result.BaselineMs), $"threshold {Say.Time(result.ThresholdMs)}"),
            .. result.Logons?.TotalMs is { } logon
                ? [new Tile("Logon", Say.Time(logon.Median), $"median; 95% within {Say.Time(logon.P95)}")]
                : Array.Empty<Tile>(),
        ];
    }

    private static Block[] Sessions(RunResult result) =>
        result is not { Activity: { } activity, Run.Timeline: { } timeline, Sessions: var count }
            ? []
            :
            [
                new Figures(SessionCharts.OverTime(activity, timeline)),
                new Table(
                    ["Launched", "Started", "Peak load", "Failed", "Silent", "Stuck", "Disconnected", "Logged off"],
                    [
                        [
                            .. new[]
                            {
                                count.Launched,
                                count.Started,
                                count.PeakLoad,
                                count.Failed,
                                count.Silent,
                                count.Stuck,
                                count.Disconnected,
                                count.LoggedOff,
                            }.Select(n => Say.Number(n)),
                        ],
                    ],
                    TextColumns: 0
                ),
                .. timeline.End == RunEnd.Saturated
                    ? [new Paragraph("The ramp stopped by itself, once it was well past saturation.")]
                    : Array.Empty<Block>(),
            ];

    private static Block[] Logons(RunResult result) =>
        result.Logons?.TotalMs is null
            ? []
            :
            [
                new Figures(SessionCharts.Logons(result.LogonsByLoad)),
                new Table(
                    ["Active sessions", "Logons", "Failed", "Median", "95th percentile", "Slowest"],
                    [
                        .. result.LogonsByLoad.Select(band =>
                            new[]
                            {
                                SessionCharts.LoadOf(band),
                                $"{band.TotalMs?.Count ?? 0}",
                                $"{band.Failed}",
                                Say.Time(band.TotalMs?.Median),
                                Say.Time(band.TotalMs?.P95),
                                Say.Time(band.TotalMs?.Max),
                            }
                        ),
                    ]
                ),
            ];

    private static Block[] Hosts(RunResult result)
    {
        static string[] Row(HostFigures host)
        {
            string AtCapacity(string metric) =>
                host.Counters.FirstOrDefault(counter => counter.Metric == metric)?.AtCapacity is { } value
                    ? $"{value:0}%"
                    : Say.Missing;
            return
            [
                host.Name,
                $"{host.PeakLoad}",
                Say.Sessions(host.Capacity),
                Say.Time(host.ResponseMs?.Median),
                Say.Time(host.ResponseMs?.P95),
                AtCapacity(Metrics.Cpu),
                AtCapacity(Metrics.Memory),
            ];
        }
        Chart[] charts = [.. CounterCharts.Of(result)];
        return result.Hosts.Count == 0
            ? []
            :
            [
                new Table(
                    [
                        "Session host",
                        "Peak load",
                        "Response limit",
                        "Median response",
                        "95th percentile",
                        "CPU at capacity",
                        "Memory at capacity",
                    ],
                    [.. result.Hosts.Select(Row)]
                ),
                .. charts.Length > 0 && result.Hosts.Count > 1
                    ?
                    [
                        new Paragraph(
                            "The charts show the mean over the session hosts, against the sessions on all of them."
                        ),
                    ]
                    : Array.Empty<Block>(),
                new Figures(charts),
            ];
    }

    private static Block[] Processes(RunResult result) =>
        result.Processes.Count == 0
            ? []
            :
            [
                new Table(
                    ["Process", "CPU (% of a core)", "Of that, privileged"],
                    [
                        .. result.Processes.Select(process =>
                            new[]
                            {
                                process.Name,
                                Say.Number(process.CpuPercent),
                                $"{process.PrivilegedPercent / process.CpuPercent:0%}",
                            }
                        ),
                    ],
                    Caption: "The busiest processes on the average host"
                ),
            ];

    private static Block[] Gates(RunResult result) =>
        result.Gates.Count == 0
            ? []
            :
            [
                new Table(
                    ["Gate", "Limit", "Measured", "Result"],
                    [
                        .. result.Gates.Select(gate =>
                            new[]
                            {
                                gate.Name,
                                gate.Spell(gate.Limit),
                                gate.Spell(gate.Value),
                                gate.Passed ? "passed" : "FAILED",
                            }
                        ),
                    ]
                ),
            ];

    private static Block[] Overhead(RunResult result) =>
        result.Agent is { CpuPercent: { } cpu, MemoryMb: { } memory }
            ?
            [
                new Paragraph(
                    $"Beside its workload, the agent in each session used {Say.Number(cpu)}% of a core and {Say.Number(memory)} MB on average{(result.Timers.Any(timer => timer.Name == "browser.start") ? ", Playwright's driver included" : "")}."
                ),
            ]
            : [];
}
