using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Branding;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Reporting.Charts;

namespace Harness.Reporting.Pages;

internal static class RunPage
{
    public static Page Of(RunResult result) =>
        new(
            Kind(result.Test),
            result.Name,
            Subtitle(result),
            $"{result.GateVerdict} {result.Answer}{Doubts(result)}".TrimStart(),
            result.Simulated,
            RunTiles.Of(result),
            [
                new("Gates", Gates(result)),
                .. MainSections(result),
                new("Traced operations", [.. TraceTables.Of(result.Trace)]),
                new("Key to frame", ClientBlocks.KeyToFrame(result)),
                new("Session hosts", [.. Hosts(result), .. Processes(result)]),
                new("Physical hosts and VMs", [.. MachineTables.Of(result)]),
                new("Memory and CPU for each user", UsageBlocks.Of(result)),
                new("Launchers", ClientBlocks.Launchers(result)),
                new("Imported counters", [.. CounterBlocks.Of([("", result.Run.Imports)], TimeZoneInfo.Utc)]),
                new("Timers", TimerBlocks.OfRun(result)),
                new("Timers by workload", TimerBlocks.ByWorkload(result)),
                new("Findings", [FindingList.Of(result.Findings)]),
                new(
                    "Environment",
                    [.. Environments.Machines(result.Run), .. Environments.Settings(result.Run), .. Overhead(result)]
                ),
                Section.On(Topic.Method, [result.Dwell is null ? Method.Of(result) : DwellBlocks.Method(result)]),
            ]
        )
        {
            Doubtful = IsDoubtful(result),
        };

    private static string Kind(TestKind test) =>
        test switch
        {
            TestKind.Ramp => "Capacity report",
            TestKind.Dwell => "Capacity report (dwell)",
            TestKind.Steady => "Steady load report",
            TestKind.Storm => "Logon storm report",
            _ => throw new UnreachableException($"A {test} test has no report."),
        };

    private static bool IsDoubtful(RunResult result)
    {
        var isPlain = result.Test switch
        {
            TestKind.Storm => result.AllReadyMs is not null,
            TestKind.Steady => result.Held == true,
            _ => result.Capacity.Reached,
        };
        return !isPlain
            || !result.Valid
            || result.Passed == false
            || result.Findings.Any(finding => finding.Doubt is not null);
    }

    /// <summary>What the test was made for comes first.</summary>
    private static Section[] MainSections(RunResult result)
    {
        if (result.Test == TestKind.Dwell)
            return DwellSections(result);
        var response = new Section("Response against load", ResponseBlocks.Of(result));
        var hold = new Section("The hold", HoldBlocks.Of(result));
        var sessions = new Section("Sessions over time", SessionBlocks.Of(result));
        Section[] logons =
        [
            new("Logon time against load", SessionBlocks.Logons(result)),
            new("Where the logon time goes", LogonBlocks.Of(result)),
        ];
        return result.Test switch
        {
            TestKind.Steady => [hold, sessions, .. logons],
            TestKind.Storm => [sessions, .. logons, response, hold],
            _ => [response, hold, sessions, .. logons],
        };
    }

    private static Section[] DwellSections(RunResult result) =>
        [
            new("What to do", DwellBlocks.Remedies(result)),
            new("Load over time", DwellBlocks.Load(result)),
            new("Responses over time", DwellBlocks.Responses(result)),
            new("Sessions", SessionBlocks.Of(result)),
            new("Logons", DwellBlocks.Logons(result)),
            new("Where the logon time goes", LogonBlocks.Of(result)),
        ];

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
                    [.. result.Hosts.OrderByDescending(host => host.ResponseMs?.Median).Select(Row)],
                    Caption: result.Hosts.Count > 1
                        ? "The slowest first. CPU and memory are as the guests see them"
                        : ""
                ).WithoutIf(result.Dwell is not null, "Response limit"),
                .. charts.Length > 0 && result.Hosts.Count > 1
                    ?
                    [
                        new Paragraph(
                            result.Dwell is null
                                ? "The charts show the mean over the session hosts, against the sessions on all of them."
                                : "The charts show the mean over the session hosts."
                        ),
                    ]
                    : Array.Empty<Block>(),
                .. PausedMemory(result),
                new Figures(charts),
            ];
    }

    private static Block[] PausedMemory(RunResult result)
    {
        var hasMemory = result
            .Hosts.SelectMany(host => host.Counters)
            .Any(each => each is { Metric: Metrics.Memory, AtCapacity: not null });
        return result.Dwell is { } dwell && hasMemory
            ?
            [
                new Paragraph(
                    $"The memory is that of all {Say.Count(dwell.LoggedOn, "session")} that were logged on, since paused sessions keep theirs."
                ),
            ]
            : [];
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
                    ["Gate", "Result", "Note", "Limit", "Measured"],
                    [
                        .. result.Gates.Select(gate =>
                            new[]
                            {
                                gate.Name,
                                gate.Passed ? "passed" : "FAILED",
                                gate.Note ?? "",
                                gate.Spell(gate.Limit),
                                gate.SpellValue(),
                            }
                        ),
                    ],
                    TextColumns: 3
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
