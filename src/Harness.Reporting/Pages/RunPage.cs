using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Branding;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Workloads;

namespace Harness.Reporting.Pages;

internal static class RunPage
{
    public static Page Of(RunResult result)
    {
        var answer = $"{result.GateVerdict} {result.Answer}{PointerToWarnings(result)}".TrimStart();
        var tiles = RunTiles.Of(result);
        return new Page(
            Kind(result.Test),
            result.Name,
            Subtitle(result),
            answer,
            result.Simulated,
            tiles,
            Sections(result)
        )
        {
            Doubtful = IsDoubtful(result),
        };
    }

    private static Section[] Sections(RunResult result) =>
        [
            new("Gates", Gates(result)),
            .. MainSections(result),
            new("Traced operations", [.. TraceTables.Of(result.Trace)]),
            new("Key to frame", ClientBlocks.KeyToFrame(result)),
            new("Session hosts", SessionHostBlocks.Of(result)),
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
        ];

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

    private static string PointerToWarnings(RunResult result)
    {
        var warnings = result.Findings.Count(finding => finding.Severity == Severity.Warning);
        return warnings > 0 && result.Valid ? $" See the {Say.Count(warnings, "warning")} under Findings." : "";
    }

    private static Block[] Gates(RunResult result)
    {
        if (result.Gates.Count == 0)
            return [];

        string[] head = ["Gate", "Result", "Note", "Limit", "Measured"];
        var rows =
            from gate in result.Gates
            let outcome = gate.Passed ? "passed" : "FAILED"
            select new[] { gate.Name, outcome, gate.Note ?? "", gate.Spell(gate.Limit), gate.SpellValue() };
        return [new Table(head, [.. rows], TextColumns: 3)];
    }

    private static Block[] Overhead(RunResult result)
    {
        if (result.Agent is not { CpuPercent: { } cpu, MemoryMb: { } memory })
            return [];

        var usesBrowser = result.Timers.Any(timer => timer.Name == "browser.start");
        var included = usesBrowser ? ", Playwright's driver included" : "";
        var used = $"{Say.Number(cpu)}% of a core and {Say.Number(memory)} MB on average";
        return [new Paragraph($"Beside its workload, the agent in each session used {used}{included}.")];
    }
}
