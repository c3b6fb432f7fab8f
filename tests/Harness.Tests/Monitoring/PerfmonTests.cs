using Harness.Analysis.Imports;
using Harness.Protocol.Messages;

namespace Harness.Tests.Monitoring;

/// <summary>What typeperf and a translated Windows write.</summary>
public sealed class PerfmonTests : ImportTest
{
    private const string Cpu = @"Processor(_Total)\% Processor Time";

    [Fact]
    public void Minus_one_is_a_missing_sample()
    {
        var file = Read(Case("typeperf-minus-one.csv"));

        Assert.Equal(40, Mean(file, Metrics.ProcessCpu));
        Assert.Equal(104_857_600, Mean(file, Metrics.ProcessWorkingSet));
        Assert.Equal(100, Mean(file, Metrics.InputDelay));
        Assert.Equal((6, 0), (file.BlankCells, file.BadCells));
    }

    [Fact]
    public void Minus_one_is_missing_in_a_percentage_a_chosen_column_and_a_chart()
    {
        var log = Log([Cpu, @"Other\Thing"], "30,7", "-1,-1", "-1.000000,-1", "-1,9", "50,-1");

        var file = ReadText(log, InUtc with { Counters = ["Thing"] });
        var chart = ReadText("Time,Usage for vm\n2026-03-31T09:00:00Z,12\n2026-03-31T09:00:20Z,-1\n");

        Assert.Equal([40, 8], file.Series.Select(series => series.Mean));
        Assert.Equal(12, Assert.Single(chart.Series).Mean);
    }

    [Fact]
    public void Another_negative_value_is_a_bad_cell()
    {
        var file = ReadText(Log([@"Memory\Available MBytes"], "3000", "-2147483648", "5000"));

        Assert.Equal((4000, 1), (Mean(file, Metrics.MemoryAvailable), file.BadCells));
    }

    [Fact]
    public void A_column_without_any_value_is_named()
    {
        var file = ReadText(Log([Cpu, @"Process(gone)\Working Set"], "30,-1", "50, "));

        Assert.Equal(40, Assert.Single(file.Series).Mean);
        Assert.EndsWith(@"no value in any row: 'Process(gone)\Working Set'.", Message(file, "columns-empty"));
    }

    [Fact]
    public void The_last_words_of_typeperf_are_no_rows()
    {
        var file = Read(Case("typeperf-trailer.csv"), InUtc);

        Assert.Equal((20, 2, 0), (Mean(file, Metrics.Cpu), file.Rows, file.SkippedRows));
        Assert.Empty(file.Findings);
    }

    [Theory]
    [InlineData("\r\n")]
    [InlineData("\n")]
    [InlineData("\r")]
    public void Translated_status_lines_between_appended_logs_are_no_rows_and_keep_the_line_numbers(string end)
    {
        const string Status = "Vorgang wird beendet, bitte warten...   \nDer Befehl wurde erfolgreich ausgeführt.\n";
        var one = Log([Cpu], "10", "50") + Status;
        var text = string.Concat(Enumerable.Range(0, 400).Select(i => one.Replace("2026", $"{2026 + i}")));

        var file = ReadText((text + "\"03/31/20").ReplaceLineEndings(end));

        Assert.Equal((30, 800, 1), (Math.Round(Mean(file, Metrics.Cpu), 6), file.Rows, file.SkippedRows));
        Assert.Contains("line 2001:", Message(file, "rows-skipped"));
    }

    [Fact]
    public void Processor_Utility_is_a_series_of_its_own()
    {
        var alone = Read(Case("perfmon-utility-only.csv"));
        var both = ReadText(Log([Cpu, @"Processor Information(_Total)\% Processor Utility"], "80,110", "90,130"));

        Assert.Equal(70, Mean(alone, Metrics.CpuUtility));
        Assert.DoesNotContain(alone.Series, series => series.Metric == Metrics.Cpu);
        Assert.Equal((85, 120), (Mean(both, Metrics.Cpu), Mean(both, Metrics.CpuUtility)));
    }

    [Fact]
    public void Translated_columns_are_counted_and_named()
    {
        var file = Read(Case("perfmon-partly-translated.csv"));

        Assert.Equal(2, file.ColumnsLeftOut);
        Assert.Equal(
            @"2 columns of the perfmon export were left out: 'Prozessor(_Total)\Prozessorzeit (%)', 'Arbeitsspeicher\Verfügbare MB'.",
            Message(file, "columns-left-out")
        );
        Assert.Contains("Prozessorzeit", Message(file, "cpu-not-read"));
    }

    [Fact]
    public void Instances_share_a_name_and_a_long_list_is_cut()
    {
        var others = Enumerable.Range(1, 12).Select(n => $@"Other\Thing {n}");
        string[] columns = [Cpu, @"Process(a)\Handle Count", @"Process(b)\Handle Count", .. others];

        var file = ReadText(Log(columns, string.Join(',', columns.Select(_ => "1"))));

        Assert.Equal(["columns-left-out"], Ids(file));
        Assert.StartsWith(
            @"14 columns of the perfmon export were left out: 'Process(*)\Handle Count', ",
            file.Findings[0].Message
        );
        Assert.EndsWith(@"'Other\Thing 9' and 3 more.", file.Findings[0].Message);
    }

    [Theory]
    [InlineData(@"\\RDS01\Prozessor(_Total)\Prozessorzeit (%)", @"\\RDS01\Processor(_Total)\% Processor Time")]
    [InlineData(@"\Prozessor(_Total)\Prozessorzeit (%)", @"\Processor(_Total)\% Processor Time")]
    [InlineData(@"Prozessor(*)\Prozessorzeit (%)", @"Processor(*)\% Processor Time")]
    [InlineData(@"Prozessor\Prozessorzeit (%)", @"Processor\% Processor Time")]
    public void A_column_is_renamed_by_its_whole_path(string theirs, string usual)
    {
        var options = InUtc with
        {
            Renamed = [(theirs, usual), (@"Arbeitsspeicher\Verfügbare MB", @"Memory\Available MBytes")],
        };

        var file = Read(Case("perfmon-partly-translated.csv"), options);

        Assert.Equal((70, 8000), (Mean(file, Metrics.Cpu), Mean(file, Metrics.MemoryAvailable)));
        Assert.Empty(file.Findings);
    }

    [Fact]
    public void A_path_with_a_star_renames_every_instance()
    {
        var log = Log([@"Processus(a)\Plage de travail", @"Processus(b)\Plage de travail"], "100,300");

        var file = ReadText(
            log,
            InUtc with
            {
                Renamed = [(@"Processus(*)\Plage de travail", @"Process(*)\Working Set")],
            }
        );

        Assert.Equal(
            [(Metrics.ProcessWorkingSet, "a", 100), (Metrics.ProcessWorkingSet, "b", 300.0)],
            file.Series.Select(series => (series.Metric, series.Instance, series.Mean))
        );
    }

    private static double Mean(FileSummary file, string metric) =>
        Assert.Single(file.Series, series => series.Metric == metric).Mean;

    private static string Log(string[] columns, params string[] rows) =>
        $"(PDH-CSV 4.0) (UTC)(0),{string.Join(',', columns.Select(column => $@"\\h\{column}"))}\n"
        + string.Concat(rows.Select((row, i) => $"03/31/2026 09:00:{i:00},{row}\n"));
}
