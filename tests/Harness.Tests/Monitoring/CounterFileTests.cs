using System.IO.Compression;
using System.Text;
using CsCheck;
using Harness.Analysis.Imports;
using Harness.Analysis.Runs;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;

namespace Harness.Tests.Monitoring;

/// <summary>Synthetic Perfmon, esxtop and vCenter files.</summary>
public sealed class CounterFileTests : ImportTest
{
    private const string Cpu = @"Processor Information(_Total)\% Processor Time";
    private const string Perfmon = $"""
        "(PDH-CSV 4.0) (W. Europe Standard Time)(-60)","\\RDSH01\{Cpu}","\\RDSH01\Processor Information(0,_Total)\% Processor Time","\\RDSH01\User Input Delay per Session(Max)\Max Input Delay"
        "03/31/2026 09:00:00.000","10.5","1","16"
        "03/31/2026 09:00:15.000","20.125","2"," "
        "03/31/2026 09:00:30.000","30.25","3","48"

        """;

    [Fact]
    public void However_a_file_was_saved_it_gives_the_same_values()
    {
        string[] dates =
        [
            "MM/dd/yyyy HH:mm:ss.fff",
            "dd.MM.yyyy HH:mm:ss",
            "yyyy-MM-dd HH:mm:ss",
            "M/d/yyyy h:mm:ss tt",
            "dd/MM/yyyy HH:mm:ss",
        ];
        Gen.Select(
                Gen.Int[0, 99_999].Array[1, 30],
                Gen.OneOfConst(',', ';', '\t'),
                Gen.Bool,
                Gen.Bool,
                Gen.OneOfConst(dates),
                Gen.OneOfConst("\n", "\r\n", "\r"),
                Gen.Int[0, 2],
                Gen.Bool
            )
            .Check(made =>
            {
                var (hundredths, separator, quoted, comma, date, end, packing, title) = made;
                string Line(params string[] cells) =>
                    string.Join(
                        separator,
                        cells.Select(cell => quoted || cell.Contains(separator) ? $"\"{cell}\"" : cell)
                    ) + end;
                var start = new DateTime(2026, 3, 31, 9, 0, 0);
                var text =
                    (title ? Line("Counters", "") + end : "")
                    + Line("(PDH-CSV 4.0) (UTC)(0)", $@"\\h\{Cpu}", @"\\h\Other(a,b)\Thing")
                    + string.Concat(
                        hundredths.Select(
                            (value, i) =>
                                Line(
                                    start.AddSeconds(i).ToString(date),
                                    $"{value / 100.0}".Replace('.', comma ? ',' : '.'),
                                    "1"
                                ) + (title ? Line("", "", "") : "")
                        )
                    );
                using (var stream = File.Create(Scratch["saved.csv"]))
                using (
                    var writer = new StreamWriter(
                        packing == 2 ? new GZipStream(stream, CompressionLevel.Fastest) : stream,
                        packing == 1 ? Encoding.Unicode : Encoding.UTF8
                    )
                )
                {
                    writer.Write(text);
                }

                var file = Read(Scratch["saved.csv"]);

                Assert.Equal(
                    (hundredths.Length, start, "columns-left-out"),
                    (Series(file, Cpu).Count, file.From!.Value.DateTime, Assert.Single(Ids(file)))
                );
                Assert.Equal(hundredths.Average() / 100, Series(file, Cpu).Mean, 9);
            });
    }

    [Fact]
    public void Perfmon_counters_get_the_monitors_names_and_times_their_zone()
    {
        var file = ReadText(Perfmon);

        Assert.Equal(
            [(Metrics.Cpu, 3, 30.25), (Metrics.InputDelayMax, 2, 48)],
            file.Series.Select(series => (series.Metric, series.Count, series.Max))
        );
        Assert.Equal(8, file.From!.Value.Hour);
        Assert.Equal(
            2,
            Series(
                ReadText(Perfmon, InUtc with { Counters = ["(0,*% processor"] }),
                @"Processor Information(0,_Total)\% Processor Time"
            ).Mean
        );
    }

    [Fact]
    public void A_translated_counter_is_read_under_its_own_name_until_it_is_mapped()
    {
        var german = Perfmon
            .Replace("Processor Information", "Prozessorinformationen")
            .Replace("% Processor Time", "Prozessorzeit (%)")
            .Replace("Max Input", "Maximale");

        Assert.Equal(["unknown-counters"], Ids(ReadText(german)));
        Assert.Equal(
            Metrics.Cpu,
            Assert
                .Single(
                    ReadText(
                        german,
                        InUtc with
                        {
                            Renamed =
                            [
                                ("prozessorinformationen", "Processor"),
                                ("Prozessorzeit (%)", "% Processor Time"),
                            ],
                        }
                    ).Series
                )
                .Metric
        );
    }

    [Theory]
    [InlineData("\"oops\"")]
    [InlineData("    12.3\"4.56\"")]
    [InlineData("\"20")]
    [InlineData("\"NaN\"")]
    public void A_bad_cell_costs_that_cell(string cell)
    {
        var file = ReadText(Perfmon.Replace("\"20.125\"", cell).Replace("\" \"", "\"32\""));

        Assert.Equal((3, 1, 20.375, 32), (file.Rows, file.BadCells, Series(file, Cpu).Mean, file.Series[1].Mean));
        Assert.Contains("line 3", Message(file, "bad-cells"));
    }

    [Fact]
    public void A_file_cut_anywhere_keeps_its_whole_rows_and_no_part_of_a_number()
    {
        for (
            var length = Perfmon.IndexOf("\n\"03/31/2026 09:00:30", StringComparison.Ordinal);
            length < Perfmon.LastIndexOf(',');
            length++
        )
        {
            Assert.Equal((2, 20.125), (ReadText(Perfmon[..length]).Rows, Series(ReadText(Perfmon[..length]), Cpu).Max));
        }

        Assert.Equal(16, ReadText(Perfmon[..^3]).Series[1].Max);
    }

    [Fact]
    public void A_row_with_more_cells_than_the_header_is_not_trusted() =>
        Assert.Equal(
            ["columns-left-out", "rows-skipped"],
            Ids(ReadText(Perfmon.Replace("\"10.5\"", "\"99\",\"10.5\"")))
        );

    [Fact]
    public void A_warning_before_the_header_and_a_repeated_header_do_no_harm() =>
        Assert.Equal(6, ReadText("TERM, \"xterm\" unknown" + Perfmon + Perfmon.Replace(" 09:", " 10:")).Rows);

    [Theory]
    [InlineData("03/31/2026 09:00:", "00:", "not a date with a time")]
    [InlineData(@"\", "", "backslashes")]
    [InlineData("\"03/31/2026 09:00:30", "\"13/04/2026 09:00:30", "--date-order")]
    public void What_cannot_be_read_is_named(string clean, string saved, string cause) =>
        Assert.Contains(cause, Refusal(Perfmon.Replace(clean, saved)));

    [Fact]
    public void A_number_that_can_be_read_two_ways_is_refused() =>
        Assert.Contains(
            "thousands separator",
            Refusal($"(PDH-CSV 4.0) (UTC)(0);\\\\h\\{Cpu}\n31.03.2026 09:00:00;1.250\n")
        );

    [Fact]
    public void A_date_that_can_be_read_two_ways_is_pointed_out_unless_the_tool_wrote_it()
    {
        var native = Perfmon.Replace("03/31", "03/04");
        var saved = native.Replace("(0,_", "(0_").Replace("\"", "");

        Assert.Equal(3, ReadText(native).From!.Value.Month);
        Assert.Equal(["columns-left-out"], Ids(ReadText(native)));
        Assert.Equal(["columns-left-out", "date-order-assumed"], Ids(ReadText(saved)));
        Assert.Equal(4, ReadText(saved, InUtc with { DayFirst = true }).From!.Value.Month);
    }

    [Fact]
    public void Esxtop_without_vCPU_columns_gives_no_ready_time_for_one()
    {
        var file = ReadText(
            """
            "(PDH-CSV 4.0) (UTC)(0)","\\esx\Group Cpu(1:system)\% Ready","\\esx\Group Cpu(77:rdsh01)\% Ready","\\esx\Group Cpu(77:rdsh01)\% VmWait",   -"\\esx\Physical Cpu(_Total)\% Core Util Time",
            "03/31/2026 09:00:00","20.00","40.00","0.10","55.00",
            """
        );

        Assert.Equal(
            [("esx", Metrics.CpuCores), ("rdsh01", Metrics.CpuGroupReady)],
            file.Series.Select(series => (series.Entity, series.Metric))
        );
        Assert.Equal(["no-vcpus", "columns-left-out"], Ids(file));
    }

    [Fact]
    public void A_chart_gives_ready_time_in_percent_of_one_vCPU() =>
        Assert.Equal(
            6.25,
            Assert
                .Single(
                    ReadText(
                        "Time,Ready for vm,Ready for 0,Ready for 1\n2026-03-31T09:00:00Z,2500,1000,1500\n2026-03-31T09:00:20Z,2500,1500,1000\n"
                    ).Series
                )
                .Mean
        );

    [Fact]
    public void The_hour_that_comes_twice_is_named() =>
        Assert.Contains(
            "repeated-hour",
            Ids(
                ReadText(
                    "Time,Usage for esx.lab\n2026-10-25 02:30:00,80\n",
                    new() { Zone = TimeZoneInfo.FindSystemTimeZoneById("Europe/Berlin") }
                )
            )
        );

    [Fact]
    public void A_chart_of_usage_alone_is_not_taken_for_CPU() =>
        Assert.Equal(
            "Usage",
            Assert.Single(ReadText("Time,Usage for esx.lab\n2026-03-31T09:00:00Z,80\n").Series).Metric
        );

    [Fact]
    public void Thinning_keeps_counts_means_and_maxima() =>
        Gen.Double[0, 100]
            .Array[1, 500]
            .Check(values =>
            {
                var set = new SeriesSet(mostPoints: 20);
                var points = set.Track(new Series("h", MachineRole.SessionHost, "m", "s"));
                for (var i = 0; i < values.Length; i++)
                    set.Add(points, i, values[i]);
                var series = set.AddTo(new Import("synthetic", "")).Series[0];

                Assert.Equal(
                    (values.Length, values.Max(), true),
                    (series.Whole().Count, series.Whole().Max, series.Points.Count <= 20)
                );
                Assert.Equal(values.Average(), series.Whole().Mean, tolerance: 1e-9);
            });

    [Fact]
    public void A_copy_of_a_file_does_not_double_it()
    {
        string[] files =
        [
            Scratch.Write("a.csv", Perfmon),
            Scratch.Write("b.csv", Perfmon.Replace(".000", ".400").Replace(":30.400", ":45.000")),
        ];
        Assert.Equal(
            [10.5, 20.125, 30.25, 30.25],
            new ImportSet(Importer.Read(files, InUtc)).Series[0].Points.Select(point => point.Mean)
        );
    }

    [Theory]
    [InlineData(Perfmon)]
    [InlineData(
        "\"(PDH-CSV 4.0) (UTC)(0)\",\"\\\\e\\Vcpu(1:vm:2:vmx-vcpu-0:vm)\\% Ready\",\"\\\\e\\Physical Cpu(0)\\% Util Time\",\n\"03/31/2026 09:00:00\",\"1.00\",\"2.00\",\n\"03/31/2026 09:00:05\",\"1.00\",\"2.00\",\n"
    )]
    [InlineData(
        "Time,Usage for vm,Ready for vm,Ready for 0\n2026-03-31T09:00:00Z,1.5,100,100\n2026-03-31T09:00:20Z,1.5,100,100\n2026-03-31T09:00:40Z,1.5,100,100\n2026-03-31T09:01:00Z,1.5,100,100\n"
    )]
    public void Damage_is_survived(string text) => AssertSurvivesDamage(text);

    [Theory]
    [InlineData("", "empty")]
    [InlineData("PML_\0\0\0", "save it as CSV")]
    [InlineData("a,b\n1,2\n", "exports that can be imported")]
    public void Another_kind_of_file_is_refused(string text, string cause) => Assert.Contains(cause, Refusal(text));

    [Fact]
    public void Impossible_percentages_cost_their_cell_and_many_of_them_the_file()
    {
        static string Cpu(params string[] cells) =>
            "(PDH-CSV 4.0) (UTC)(0);\\\\h\\Processor(_Total)\\% Processor Time\n"
            + string.Concat(cells.Select((cell, i) => $"2026-03-31 09:00:0{i};{cell}\n"));

        var file = ReadText(Cpu("10", "4294967295", "30"));

        Assert.Equal((20, 1), (file.Series[0].Mean, file.BadCells));
        Assert.Contains("no percentages", Refusal(Cpu("41.234.567", "8.765.432", "0")));
    }

    [Fact]
    public void Instances_without_a_total_are_combined_and_a_blank_one_is_passed_over()
    {
        string[] columns =
        [
            @"Processor(0)\% Processor Time",
            @"Processor(1)\% Processor Time",
            @"Network Interface(a)\Bytes Sent/sec",
            @"Network Interface(b)\Bytes Sent/sec",
            @"User Input Delay per Session(2)\Max Input Delay",
        ];

        var file = ReadText(
            $"(PDH-CSV 4.0) (UTC)(0),{string.Join(',', columns.Select(column => $@"\\h\{column}"))}\n2026-03-31 09:00:00,10,30,5242880, ,900\n"
        );

        Assert.Equal(
            [("cpu.utilization", 20), ("network.sent", 5), ("input_delay.mean", 900), ("input_delay.max", 900)],
            file.Series.Where(series => series.Instance is null).Select(series => (series.Metric, series.Mean))
        );
    }
}
