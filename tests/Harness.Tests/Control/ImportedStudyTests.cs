using Harness.Analysis.Comparisons;
using Harness.Analysis.Sizing;
using Harness.Control.Studies;
using Harness.Reporting;
using Harness.Tests.Monitoring;

namespace Harness.Tests.Control;

/// <summary>Comparisons of synthetic exports, with no run behind them.</summary>
public sealed class ImportedStudyTests : ImportTest
{
    private static readonly string[] Sides = ["unpatched", "patched"];
    private static readonly DateTimeOffset Monday = new(2026, 3, 30, 8, 0, 0, default);

    [Fact]
    public void Traces_with_1_97_and_8_45_seconds_of_registry_time_compare_as_4_29()
    {
        foreach (var (name, ms) in new[] { ("unpatched", 1.97), ("patched", 8.45) })
        {
            Scratch.Write(
                $"{name}/trace.csv",
                SyntheticTrace.Of(Enumerable.Repeat(SyntheticTrace.Row(Monday.DateTime, "RegSetValue", ms), 1000))
            );
        }

        var comparison = Compare();

        var registry = comparison.Comparisons.Single(figure => figure.Metric == "trace.registry");
        Assert.Equal((4.29, null), (Math.Round(registry.Ratio!.Value, 2), registry.Verdict));
        Assert.StartsWith(
            "Traced registry operations take 4.3 times as long with patched (8,450 ms against 1,970 ms for unpatched)",
            comparison.Configurations[1].Answer
        );
    }

    [Fact]
    public void A_slower_logon_is_followed_to_its_phase_extension_and_operation()
    {
        WriteLogons();

        var comparison = Compare();

        var logon = comparison.Comparisons.Single(figure => figure.Metric == "logon");
        Assert.Equal((Verdict.Worse, 3), (logon.Verdict, logon.Runs));
        Assert.Matches(
            @"in Group Policy \(3\.\d times as long\), .* Group Policy Registry \(4 times .* RegSetValue \(4 times",
            comparison.Configurations[1].Answer
        );
        var html = Report.Of(comparison, new SizingPlan()).Html();
        Assert.Contains("               RegSetValue", html);
        Assert.DoesNotContain("hunter2", html);
    }

    [Fact]
    public void Hidden_names_are_gone_and_the_figures_stay()
    {
        WriteLogons();

        var hidden = Compare(new() { HideNames = true });

        Assert.Equal(
            Compare().Comparisons.Select(figure => (figure.Metric, figure.Ratio)),
            hidden.Comparisons.Select(figure => (figure.Metric, figure.Ratio))
        );
        Assert.NotEmpty(hidden.Comparisons);
        Export.Of(hidden).WriteCsv(Scratch["out"]);
        Assert.NotEmpty(Directory.GetFiles(Scratch["out"]));
        Assert.All(
            Directory.GetFiles(Scratch["out"]).Select(File.ReadAllText).Append(Harness.Reporting.Data.Json.Of(hidden)),
            text => Assert.DoesNotMatch("(?i)rdsh|vdi0|S-1-5", text)
        );
    }

    [Theory]
    [InlineData(3, null, "machine")]
    [InlineData(1, null, "day")]
    [InlineData(3, ReplicateKind.Days, "day")]
    public void Machines_or_days_are_the_replicates_and_never_samples(int machines, ReplicateKind? asked, string unit)
    {
        WriteSnapshots("unpatched", machines, cpu: 30, users: 20);
        WriteSnapshots("patched", machines, cpu: 40, users: 20);

        var comparison = Compare(new() { Replicates = asked });

        var cpu = Assert.Single(comparison.Comparisons);
        Assert.Equal((unit, 3, Verdict.Worse), (comparison.Study.Configurations[0].Unit, cpu.Runs, cpu.Verdict));
        Assert.Equal(4 / 3.0, cpu.Ratio!.Value, 3);
        Assert.Equal(["observed"], comparison.Findings.Select(finding => finding.Id));
        Assert.Contains("Chart: CPU: hourly maxima", Report.Of(comparison, new SizingPlan()).Html());
    }

    [Fact]
    public void Sides_with_other_loads_or_periods_are_pointed_out()
    {
        WriteSnapshots("unpatched", 3, cpu: 30, users: 20);
        WriteSnapshots("patched", 3, cpu: 40, users: 30, firstDay: 7);

        Assert.Equal(
            ["different-load", "different-periods", "observed"],
            Compare().Findings.Select(finding => finding.Id)
        );
    }

    [Fact]
    public void A_log_that_wrapped_on_one_side_does_not_make_its_logons_look_faster()
    {
        foreach (
            var (side, host, n) in from side in Sides
            from host in Enumerable.Range(1, 3)
            from n in Enumerable.Range(1, 5)
            select (side, host, n)
        )
        {
            var events = new SyntheticLogon(host, n + 1, Monday.AddHours(n)) { Computer = $"{side}{host}" }.Events();
            Scratch.Write(
                $"{side}/{host}-{n}.xml",
                string.Concat(events.Where(xml => side == "patched" || n == 5 || !xml.Contains("Shell-Core")))
            );
        }

        Assert.Equal(1, Compare().Comparisons.Single(figure => figure.Metric == "logon").Ratio!.Value, 6);
    }

    [Fact]
    public void Sessions_left_from_earlier_days_and_machines_without_users_do_not_count()
    {
        foreach (var (side, day, seconds) in new[] { ("unpatched", 16, 10), ("patched", 21, 20) })
        {
            Scratch.Write(
                $"{side}/ControlUp_Sessions_03_{day}_2026_09_00_00.csv",
                $"Machine,User,ID,Logon Time,Logon Duration\nm1,old,2,2026-03-16 08:00:00,10\nm1,new,3,2026-03-{day} 08:30:00,{seconds}\n"
            );
            Scratch.Write(
                $"{side}/ControlUp_Machines_03_{day}_2026_09_00_00.csv",
                $"Name,CPU,User Sessions\nm1,40,9\nspare,{seconds / 10},0\n"
            );
        }

        var comparison = Compare();

        double Ratio(string metric) =>
            Math.Round(comparison.Comparisons.Single(figure => figure.Metric == metric).Ratio!.Value, 6);
        Assert.Equal((2, 1), (Ratio("logon"), Ratio("cpu.utilization")));
        Assert.Contains(comparison.Findings, finding => finding.Id == "old-logons");
    }

    [Fact]
    public void Traces_of_unlike_amounts_of_work_are_pointed_out_and_file_names_can_be_hidden()
    {
        foreach (var (side, rows) in Sides.Zip([100, 300]))
        {
            Scratch.Write(
                $"{side}/trace.csv",
                SyntheticTrace.Of(Enumerable.Repeat(SyntheticTrace.Row(Monday.DateTime, "RegSetValue", 1), rows))
            );
        }

        Assert.Contains(Compare().Findings, finding => finding.Id == "different-traces");
        Assert.DoesNotContain(
            "unpatched",
            Report
                .Of(
                    StudyAnalysis.Compare(StudySource.Open([Scratch["unpatched"]], new() { HideNames = true })),
                    new SizingPlan()
                )
                .Html()
        );
    }

    [Fact]
    public void Summary_rows_in_any_language_are_no_runs_and_Login_VSIs_columns_are_known()
    {
        var csv = Scratch.Write(
            "synthetic.csv",
            "Configuration;Run;VSImax v4.1;VSImax average\na;1;100;1400\na;2;102;1410\na;Mittelwert;101;1405\na;Std. Dev.;1,4;7\na;;101;1405\n"
        );

        var runs = StudySource.Open([csv], new()).Configurations[0].Runs;

        Assert.Equal([100, 102], runs.Select(run => run.Capacity.Sessions));
        Assert.Null(runs[0].Given[1].Figure.Better);
    }

    private void WriteLogons()
    {
        foreach (var (name, slowdown) in new[] { ("unpatched", 1), ("patched", 4) })
        {
            var logons = Enumerable
                .Range(1, 9)
                .Select(n => new SyntheticLogon(n, n, Monday.AddMinutes(n))
                {
                    Computer = $"rdsh{n % 3}",
                    Slowdown = slowdown,
                })
                .ToList();
            Scratch.Write($"{name}/events.xml", string.Concat(logons.SelectMany(logon => logon.Events())));
            Scratch.Write($"{name}/trace.csv", SyntheticTrace.Of(SyntheticTrace.During(logons[0])));
        }
    }

    private void WriteSnapshots(string side, int machines, double cpu, int users, int firstDay = 0)
    {
        foreach (var (day, hour) in Enumerable.Range(0, 12).Select(i => (i / 4, i % 4)))
        {
            Scratch.Write(
                $"{side}/m-ControlUp_Machines_{Monday.AddDays(firstDay + day).AddHours(hour):MM_dd_yyyy_HH_mm_ss}.csv",
                "Table: Computers\nName,CPU,User Sessions\n"
                    + string.Concat(
                        Enumerable
                            .Range(0, machines)
                            .Select(i => $"{side}{i},{cpu * (1 + (0.01 * (i + day + hour))):0.00},{users}\n")
                    )
            );
        }
    }

    private Comparison Compare(StudyOptions? options = null) =>
        StudyAnalysis.Compare(
            StudySource.Open(
                [$"unpatched={Scratch["unpatched"]}", $"patched={Scratch["patched"]}"],
                (options ?? new()) with
                {
                    Imports = InUtc,
                }
            )
        );
}
