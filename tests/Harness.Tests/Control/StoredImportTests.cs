using Harness.Analysis;
using Harness.Analysis.Logons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Monitoring.Importing;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Tests.Monitoring;

namespace Harness.Tests.Control;

/// <summary>A synthetic run of one session, on a host whose clock is five minutes ahead.</summary>
public sealed class StoredImportTests : ImportTest
{
    private const int AheadMs = 300_000;

    private static readonly DateTimeOffset Start = new(2026, 3, 31, 8, 0, 0, default);
    private static readonly SyntheticLogon Logon = new(1, 2, Start.AddMilliseconds(AheadMs + 10_900));

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void Events_break_a_sessions_logon_down_whether_a_monitor_sent_them_or_they_were_imported(bool sent)
    {
        Record(sent ? [.. Logon.Events().Select(xml => new AgentEvent(EventKind.LogEvent, 0, Detail: xml))] : []);
        foreach (var log in Logon.Events().Where(_ => !sent).GroupBy(xml => xml.Contains("GroupPolicy")))
            Import(Scratch.Write("log.xml", string.Concat(log)));

        var phases = Result().Logons!.Phases.ToDictionary(phase => phase.Name);

        Assert.Equal(
            (900 + 120, Logon.PolicyMs, 400),
            (
                phases[PhaseNames.Connection].Ms.Mean,
                phases[PhaseNames.GroupPolicy].Ms.Mean,
                phases[PhaseNames.WorkloadReady].Ms.Mean
            )
        );
        Assert.Equal(9400, phases.Values.Sum(phase => phase.OwnMs), 6);
    }

    [Fact]
    public void Counters_are_put_on_the_runs_clock_and_only_the_hosts_under_test_count()
    {
        Record();
        Import(Scratch.Write("host.csv", Perfmon("RDSH01")), Scratch.Write("other.csv", Perfmon("DC01")));

        Assert.Equal(
            [(20_000, "RDSH01", 40), (35_000, "RDSH01", 60)],
            Result().Run.Samples.Select(sample => ((int)sample.AtMs, sample.Machine, (int)sample.Value))
        );
    }

    [Fact]
    public void A_monitors_own_counter_is_not_mixed_with_an_imported_one()
    {
        Record(new AgentEvent(EventKind.Counter, 1000, Metrics.Cpu, 5));
        Import(Scratch.Write("host.csv", Perfmon("RDSH01")));

        Assert.Equal(5, Assert.Single(Result().Run.Samples).Value);
    }

    [Fact]
    public void Importing_a_file_again_replaces_it_and_one_that_misses_the_run_is_pointed_out()
    {
        Record();
        var file = Scratch.Write("host.csv", Perfmon("RDSH01"));
        Import(file);
        Import(file, Scratch.Write("copy.csv", Perfmon("RDSH01") + "\n"));
        Assert.Equal(2, Result().Run.Samples.Count);

        var (found, _) = StoredImports.Into(
            Scratch["run"],
            [Scratch.Root + "/host.csv", Scratch["copy.csv"]],
            new() { Zone = ImportOptions.ZoneNamed("+02:00") }
        );

        Assert.All(found.Findings, finding => Assert.Equal("no-overlap", finding.Id));
        Assert.Equal((2, 0), (found.Findings.Count(), Result().Run.Samples.Count));
    }

    [Fact]
    public void A_failed_import_leaves_the_run_as_it_was()
    {
        Record();
        var before = File.ReadAllBytes(Scratch["run/run.db"]);

        Assert.Throws<BadInputException>(() =>
            Import(
                Scratch.Write("good.csv", Perfmon("RDSH01")),
                Scratch.Write("bad.csv", Perfmon("RDSH01").Split('\n')[0])
            )
        );

        Assert.Equal(before, File.ReadAllBytes(Scratch["run/run.db"]));
    }

    [Fact]
    public void A_process_counts_as_idle_when_it_sent_nothing_and_an_unreadable_log_is_named()
    {
        Record(
            new(EventKind.Counter, 1000, Metrics.ProcessCpu, 80, Detail: "lsass"),
            new(EventKind.Counter, 1000, Metrics.ProcessPrivileged, 60, Detail: "lsass"),
            new(EventKind.Counter, 2000, Metrics.ProcessCpu, 10, Detail: "excel"),
            new(EventKind.LogEvent, 0, "Security", Outcome: Outcome.Failed, Detail: "Access is denied.")
        );

        Assert.Equal([new("lsass", 40, 30), new ProcessFigures("excel", 5, 0)], Result().Processes);
        Assert.Contains(Result().Findings, finding =>
            finding.Message == "A monitor could not read Security on RDSH01 (Access is denied)."
        );
    }

    private static string Perfmon(string host) =>
        $"\"(PDH-CSV 4.0) (\",\"\\\\{host}\\Processor(_Total)\\% Processor Time\"\n\"03/31/2026 08:00:20.000\",\"1\"\n\"03/31/2026 08:05:20.000\",\"40\"\n\"03/31/2026 08:05:35.000\",\"60\"\n";

    private void Record(params AgentEvent[] events)
    {
        using var store = RunWriter.Create(Scratch["run"], new Scenario(), Start, "synthetic", []);
        store.SaveAgent(1, AgentRole.Monitor, null, "RDSH01", AheadMs);
        store.Append(1, 0, events);
        store.Save(
            new Session(1, "vdi001@lab.example", "launcher", 10_000, 10_000)
            {
                Host = "RDSH01",
                StartedMs = 19_000,
                ReadyMs = 19_400,
                EndedMs = 50_000,
                End = SessionEnd.LoggedOff,
            }
        );
        store.Save(
            new Timeline
            {
                RampMs = 0,
                DrainMs = 49_000,
                EndMs = 60_000,
                End = RunEnd.Completed,
            }
        );
    }

    private void Import(params string[] files) => StoredImports.Into(Scratch["run"], files, InUtc);

    private RunResult Result() => RunAnalysis.Analyze(RunReader.Read(Scratch["run"]));
}
