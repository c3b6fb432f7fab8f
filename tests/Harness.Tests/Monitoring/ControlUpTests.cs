using CsCheck;
using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;
using Harness.Reporting.Data;
using Harness.Tests.Analysis;

namespace Harness.Tests.Monitoring;

/// <summary>Synthetic exports. Only the Machines view has a public sample.</summary>
public sealed class ControlUpTests : ImportTest
{
    private const string Sessions = """
        Table: Sessions
        Machine,User,ID,Logon Time,Logon Duration,Profile Load Time,Group Policy Load Time,Desktop Load Time,Logon Duration - Other,CPU,Something New
        "RDSH01","","0","","0.00","0.00","0.00","0.00","0.00","9.00",""
        "RDSH01","LAB\ann","2","3/4/2026 7:58:01 AM","9.10","1.20","5.20","2.00","0.70","1.00","a,
        b"
        "RDSH01","LAB\bob","3","3/4/2026 7:59:59 AM","0.00","0.00","0.00","0.00","0.00","3.00",""

        """;

    [Fact]
    public void A_logon_counts_once_however_many_snapshots_show_it()
    {
        Scratch.Write(Name("Sessions", 0), Sessions);
        Scratch.Write(Name("Sessions", 1), Sessions.Replace("59 AM\",\"0.00", "59 AM\",\"12.00"));
        Scratch.Write(Name("Sessions", 2), Sessions.Replace("7:58:01", "8:01:30"));

        var file = Read(Scratch.Root);

        Assert.Equal(
            [
                (@"LAB\ann", 9100, "2026-03-04T07:58:01"),
                (@"LAB\bob", 12_000, "2026-03-04T07:59:59"),
                (@"LAB\ann", 9100.0, "2026-03-04T08:01:30"),
            ],
            file.Logons.Select(logon => (logon.User, logon.TotalMs, $"{logon.Started:s}"))
        );
        Assert.Equal(
            [
                (PhaseNames.UserProfile, 1200),
                (PhaseNames.GroupPolicy, 5200),
                (PhaseNames.Shell, 2000),
                (PhaseNames.Unattributed, 700.0),
            ],
            file.Logons[0].Phases.Select(phase => (phase.Name, phase.Ms))
        );
        Assert.Empty(file.Logons[1].Phases);
        Assert.Equal((3, 2, 0), (Series(file, "CPU").Count, Series(file, "CPU").Mean, file.Findings.Count));
    }

    [Fact]
    public void A_folder_of_snapshots_is_a_time_series_in_any_spelling() =>
        Gen.Select(Gen.Int[0, 10_000].Array[1, 6], Gen.OneOfConst(',', ';', '\t'), Gen.Bool, Gen.Bool)
            .Check(
                made =>
                {
                    var (hundredths, separator, comma, title) = made;
                    using var folder = new Scratch();
                    foreach (var (value, minute) in hundredths.Select((value, minute) => (value, minute)))
                    {
                        string[][] rows =
                        [
                            ["name", "STATUS", "CPU"],
                            ["a", "Ready", $"{value / 100.0:0.00}"],
                            [],
                            ["b", "Error", "0.00"],
                        ];
                        var text = string.Join(
                            "\r\n",
                            rows.Select(row =>
                                string.Join(
                                    separator,
                                    row.Select(cell => $"\"{cell.Replace('.', comma ? ',' : '.')}\"")
                                )
                            )
                        );
                        folder.Write(
                            Name("Machines", minute),
                            (title ? $"Table: Computers{separator}{separator}\r\n" : "") + text
                        );
                        folder.Write($"second monitor/{Name("Machines", minute)}", text + "\r\n");
                    }

                    var series = Assert.Single(new ImportSet(Importer.Read([folder.Root], InUtc)).Series);

                    Assert.Equal(
                        hundredths.Select((value, minute) => (60_000.0 * minute, value / 100.0)),
                        series.Points.Select(point => (point.AtMs - series.Points[0].AtMs, point.Mean))
                    );
                },
                40
            );

    [Theory]
    [InlineData(
        "sUserAccount,iSessionID,sServerName,dtLoginTime,LogonDuration,GroupPolicyProccesingTime\nLAB\\ann,2,RDSH01,2026-03-31T08:00:00,9.1,5.2\n",
        2
    )]
    [InlineData(
        "User name,Computer name,Session ID,Logon time,Logoff time,Logon duration\nLAB\\ann,RDSH01,2,31/03/2026 08:00,Still Active,9.1 sec\n",
        0
    )]
    [InlineData(
        "User name;Computer name;Session ID;Logon time;Logon duration\nLAB\\ann;RDSH01;2;Mar 31, 2026 8:00 AM;00:00:09,1\n",
        0
    )]
    [InlineData("Benutzer;Computer;ID;Logon Time;Anmeldedauer\nLAB\\ann;RDSH01;2;31.03.2026 08:00:00;9,1\n", 0)]
    public void Query_fields_Insights_and_renamed_columns_give_the_same_logon(string text, int phases)
    {
        var logon = Assert.Single(
            ReadText(text, InUtc with { Renamed = [("Benutzer", "User"), ("anmeldedauer", "Logon Duration")] }).Logons
        );
        Assert.Equal(
            (@"LAB\ann", "RDSH01", 2, "2026-03-31T08:00:00", 9100, phases),
            (logon.User, logon.Host, logon.Session, $"{logon.Started:s}", logon.TotalMs, logon.Phases.Count)
        );
    }

    [Theory]
    [InlineData("Table: Hosts\nName,CPU,Memory\n\"esx01\",\"40.00\",\"50.00\"\n", "esx01", Metrics.CpuUsage, 40)]
    [InlineData("hFolderPath,sName,CPUUsage\nlab,esx01,40\n", "esx01", Metrics.CpuUsage, 40)]
    [InlineData("Table: Folders\nName,Folder Path,Machines CPU\n\"b\",\"a\\b\",\"12.00\"\n", @"a\b", Metrics.Cpu, 12)]
    [InlineData(
        "Table: Processes\nName,PID,Machine,CPU\n\"a.exe\",\"1\",\"RDSH01\",\"2.00\"\n\"a.exe\",\"2\",\"RDSH01\",\"3.00\"\n",
        "RDSH01",
        Metrics.ProcessShare,
        5
    )]
    [InlineData("sName,CPU,oUserSessions\nRDSH01,,\"1,250.00\"\n", "RDSH01", Metrics.Sessions, 1250)]
    public void Every_view_is_read_and_a_file_without_a_time_says_so(
        string text,
        string entity,
        string metric,
        double value
    )
    {
        var file = ReadText(text);
        Assert.Equal(
            (entity, metric, value, "no-time"),
            (
                file.Series[0].Entity,
                file.Series[0].Metric,
                file.Series[0].Mean,
                Ids(file).Single(id => id != "columns-left-out")
            )
        );
    }

    [Fact]
    public void A_merged_export_is_timed_by_its_last_column()
    {
        var file = ReadText(
            "\"Name\",\"CPU\",\"Memory\",\"ExtractTime\"\n\"a\",\"10.00\",\"8 (GB)\",\"03_04_2026_08_00_00\"\n\"a\",\"30.00\",\"8 (GB)\",\"03_04_2026_08_05_00\"\n",
            InUtc with
            {
                Counters = ["memory"],
            }
        );
        Assert.Equal(
            (20, 8, TimeSpan.FromMinutes(5), 3),
            (Series(file, "CPU").Mean, Series(file, "Memory").Mean, file.To - file.From, file.From!.Value.Month)
        );
    }

    [Fact]
    public void A_runs_sessions_and_machines_import_back_unchanged()
    {
        var breakdown = new Logon(
            "",
            null,
            null,
            null,
            2000,
            [new(PhaseNames.UserProfile, 301), new(PhaseNames.GroupPolicy, 1204)]
        );
        var run = Synthetic
            .Ramp(sessions: 12)
            .With(number => number == 3, session => session with { User = "=cmd(\"a\",b)", Breakdown = breakdown }) with
        {
            Simulated = true,
        };
        var zone = ImportOptions.ZoneNamed("-05:30");
        ControlUpExport.Write(RunAnalysis.Analyze(run), Scratch.Root, zone);

        var back = new ImportSet(Importer.Read([Scratch.Root], new() { Zone = zone }));

        Assert.Equal(
            run.Sessions.Select(session =>
                (session.User, session.Host, session.LogonMs, run.Started?.AddMilliseconds(session.LaunchedMs))
            ),
            back.Logons.Select(logon => (logon.User, logon.Host, (double?)logon.TotalMs, logon.Started))
        );
        Assert.Equal([301, 1204, 495], back.Logons[2].Phases.Select(phase => phase.Ms));
        Assert.Equal(
            run.Samples.Select(sample => (run.Started!.Value.ToUnixTimeMilliseconds() + sample.AtMs, sample.Value)),
            back.Series.Single(series => series.Metric == Metrics.Cpu).Points.Select(point => (point.AtMs, point.Mean))
        );
        Assert.NotEmpty(back.Imports);
        Assert.All(back.Imports, import => Assert.True(import is { Simulated: true, Findings: [] }));
    }

    [Fact]
    public void Damage_is_survived() => AssertSurvivesDamage(Sessions, Name("Sessions", 0));

    [Fact]
    public void A_process_counts_as_idle_in_the_snapshots_that_lack_it()
    {
        foreach (var minute in Enumerable.Range(0, 5))
        {
            Scratch.Write(
                $"p/ControlUp_Processes_03_21_2026_09_0{minute}_00.csv",
                "Name,PID,Machine,CPU\nexplorer.exe,1,m1,10\n" + (minute == 2 ? "setup.exe,2,m1,50\n" : "")
            );
        }

        Assert.Equal(
            [(5, 10), (5, 10)],
            Read(Scratch["p"]).Series.Select(series => (series.Count, Math.Round(series.Mean, 6)))
        );
    }

    [Fact]
    public void A_query_of_hosts_is_told_by_its_fields() =>
        Assert.Equal(
            [("cpu.usage", 40), ("memory.utilization", 60)],
            ReadText("sName,CPUUsage,MemUsage\nesx01,40,60\n").Series.Select(series => (series.Metric, series.Mean))
        );

    [Fact]
    public void A_row_of_totals_is_no_machine()
    {
        var file = Read(Case("MON-ControlUp_Machines_03_14_2026_09_00_00.csv"));
        var cpu = file.Series.Where(series => series.Metric == Metrics.Cpu).ToList();

        Assert.Equal(["A", "B"], file.Series.Select(series => series.Entity).Distinct());
        Assert.Equal((25, 2), (cpu.Average(series => series.Mean), file.Rows));
        Assert.Contains("'Total'", Message(file, "total-rows"));
    }

    [Theory]
    [InlineData("Machines", "Name,Status,CPU\nTotal,Ready,12\nGesamtergebnis,,12\n", "Total")]
    [InlineData("Hosts", "Name,CPU\nAverage:,12\nesx01,12\n", "esx01")]
    [InlineData("Processes", "Name,PID,Machine,CPU\nsum,1,m1,12\nGrand Total,,,12\n", "m1")]
    [InlineData("Sessions", "User,Machine,CPU\nann,m1,12\nTotal,,12\n", "m1")]
    public void Totals_are_told_in_every_view_and_from_a_machine_of_that_name(string view, string text, string entity)
    {
        var file = ReadText(text, name: Name(view, 0));

        Assert.Equal([(entity, 12.0)], file.Series.Select(series => (series.Entity, series.Mean)));
        Assert.Equal(["total-rows"], Ids(file));
    }

    [Fact]
    public void What_a_snapshot_holds_and_does_not_count_is_named()
    {
        const string Text =
            "Name,Status,IP,CPU,Memory Utilization,Free Space\na,Ready,10.0.0.1,15,140,8 (GB)\nb,Error,10.0.0.2,0,0,\n";

        var file = ReadText(Text, name: Name("Machines", 0));

        Assert.Equal(15, Assert.Single(file.Series).Mean);
        Assert.Contains("'Memory Utilization'", Message(file, "bad-cells"));
        Assert.EndsWith(": b.", Message(file, "machines-not-reporting"));
        Assert.Equal("1 column of the controlup export was left out: 'Free Space'.", Message(file, "columns-left-out"));
    }

    [Fact]
    public void A_session_whose_logon_no_snapshot_timed_is_named() =>
        Assert.Contains(
            @"1 of 2 sessions: LAB\bob.",
            Message(ReadText(Sessions, name: Name("Sessions", 0)), "logons-untimed")
        );

    private static string Name(string view, int minute) =>
        $"cu-mon_01.lab.example-ControlUp_{view}_03_04_2026_08_{minute:00}_00.csv";
}
