using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Reporting;

namespace Harness.Tests.Analysis;

public sealed class UsageTests
{
    /// <summary>The load passes the capacity of 40 at 402 s, and the drain begins at 700 s.</summary>
    private static readonly Run Ramp = Synthetic.Ramp();

    private static readonly Run Even = Ramp.WithUsage((session, _) => new(session, 10, 500));

    [Fact]
    public void A_run_without_samples_has_no_figures_and_no_section()
    {
        var result = RunAnalysis.Analyze(Ramp);

        Assert.Null(result.PerUser);
        Assert.Empty(result.PerSession);
        Assert.Empty(result.Applications);
        Assert.DoesNotContain("for each user", Report.Of(result).Html());
    }

    [Fact]
    public void The_answer_gives_the_memory_for_100_users_rounded_up() =>
        Assert.Equal(
            "A user takes 500 MB of memory on average, 500 MB at the 95th percentile and 500 MB at the peak. "
                + "For 100 users, plan 49 GB (100 times the 95th percentile), "
                + "and add the operating system and its file cache. "
                + "On average, a user takes 10% of one core.",
            RunAnalysis.Analyze(Even).PerUser!.Answer
        );

    [Fact]
    public void Cpu_counts_up_to_the_capacity_and_memory_up_to_the_drain()
    {
        var run = Ramp.WithUsage((session, atMs) => new(session, atMs < 402_000 ? 10 : 2, atMs / 1000));

        var result = RunAnalysis.Analyze(run);

        Assert.Equal(10, result.PerUser!.CpuPercent);
        Assert.Equal(690, result.PerUser.MemoryMb!.Max);
        Assert.Equal(10, result.PerSession[0].CpuPercent);
        Assert.Null(result.PerSession[^1].CpuPercent);
    }

    [Fact]
    public void A_session_counts_only_in_intervals_that_it_was_ready_for_throughout()
    {
        var run = Even.With(number => number == 1, session => session with { ReadyMs = 61_000, EndedMs = 200_000 });

        var counted = RunAnalysis.Analyze(run).Usage.Where(sample => sample.Sessions.Any(usage => usage.Session == 1));

        Assert.Equal([120_000, 150_000, 180_000], counted.Select(sample => sample.AtMs));
    }

    [Fact]
    public void The_baseline_phase_does_not_count()
    {
        var run = Even with { Timeline = Even.Timeline! with { RampMs = 100_000 } };

        Assert.Equal(120_000, RunAnalysis.Analyze(run).Usage[0].FromMs);
    }

    [Fact]
    public void An_applications_figures_are_for_one_user_who_has_it_open()
    {
        var applications = RunAnalysis.Analyze(Even).Applications;

        Assert.Equal(["excel", "other"], applications.Select(application => application.Name));
        Assert.Equal(100, applications[0].MemoryMb);
        Assert.Equal(4, applications[0].CpuPercent);
        Assert.Equal(500, applications.Sum(each => each.MemoryMb!.Value * each.OpenPercent / 100), 6);
    }

    [Fact]
    public void Memory_that_was_not_read_is_missing()
    {
        var result = RunAnalysis.Analyze(Ramp.WithUsage((session, _) => new(session, 10, null)));

        Assert.Null(result.PerUser!.MemoryMb);
        Assert.Null(result.PerSession[0].MemoryMb);
        Assert.Contains("Memory was not measured", Report.Of(result).Html());
    }

    [Fact]
    public void Cpu_on_Windows_is_a_lower_bound()
    {
        var run = Ramp.WithUsage((session, _) => new(session, 10, 500), MemoryKind.PrivateBytes);

        Assert.EndsWith("at least 10% of one core", RunAnalysis.Analyze(run).PerUser!.Brief);
    }

    [Fact]
    public void Two_kinds_of_memory_are_not_averaged()
    {
        var run = Even with { Usage = [.. Even.Usage, Even.Usage[5] with { MemoryKind = MemoryKind.PrivateBytes }] };

        Assert.Null(RunAnalysis.Analyze(run).PerUser!.MemoryMb);
    }

    [Fact]
    public void Thin_or_doubtful_data_makes_the_figures_provisional()
    {
        static string? Doubt(Run run) => RunAnalysis.Analyze(run).PerUser!.ProvisionalBecause;
        var failing = Even.Steps.Select((step, i) => i % 40 == 39 ? step with { Outcome = Outcome.Failed } : step);
        var halfRead = Ramp.WithUsage((session, _) => new(session, 10, session % 2 == 0 ? 500 : null));

        Assert.Null(Doubt(Even));
        Assert.Contains(
            "only 1 session",
            Doubt(Even with { Usage = [Even.Usage[1] with { Sessions = [new(1, 1, 1)] }] })
        );
        Assert.Contains("only 30 s", Doubt(Even with { Usage = [Even.Usage[10]] }));
        Assert.Contains("steps failed", Doubt(Even with { Steps = [.. failing] }));
        Assert.Contains("could be read in only", Doubt(halfRead));
    }

    [Fact]
    public void Hidden_names_stay_out_of_the_report_and_the_export()
    {
        ApplicationUsage[] applications =
        [
            new("edge", 1, 1, 1),
            new("sync-annika", 1, 1, 1),
            new("rdsh07-job", 1, 1, 1),
        ];
        var run = Even.With(number => number == 1, session => session with { User = @"LAB\Annika" }) with
        {
            Usage = [.. Even.Usage.Select(sample => sample with { Machine = "RDSH07", Applications = applications })],
        };
        var study = new Study("study", [new Configuration("one", [Replicate.Of("run", RunAnalysis.Analyze(run))])]);

        var hidden = new Anonymity().Hide(study).Configurations[0].Results.Single();

        using var scratch = new Scratch();
        Export.Of(hidden).WriteCsv(scratch.Root);
        var shown =
            Harness.Reporting.Data.Json.Of(hidden)
            + string.Concat(Directory.GetFiles(scratch.Root).Select(File.ReadAllText));
        Assert.DoesNotMatch("(?i)annika|rdsh07", shown);
        Assert.Contains(",edge,", File.ReadAllText(scratch["application_samples.csv"]));
    }

    [Fact]
    public void The_export_has_each_sample_that_counts()
    {
        using var scratch = new Scratch();
        var result = RunAnalysis.Analyze(Even);

        Export.Of(result).WriteCsv(scratch.Root);

        var lines = File.ReadAllLines(scratch["user_samples.csv"]);
        Assert.Equal("time,interval_ms,session,cpu_percent,memory_mb,memory_kind,active_sessions", lines[0]);
        Assert.Equal("2026-03-31T14:01:00.000Z,30000,1,10,500,pss,6", lines[1]);
        Assert.Equal(result.PerUser!.MemoryMb!.Count, lines.Length - 1);
        Assert.Equal(
            "time,interval_ms,machine,application,users,total_cpu_percent,total_memory_mb,memory_kind,active_sessions",
            File.ReadLines(scratch["application_samples.csv"]).First()
        );
    }
}
