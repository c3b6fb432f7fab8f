using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;

namespace Harness.Tests.Monitoring;

/// <summary>Files that the tools themselves wrote, against values that were computed from them with Python.</summary>
public sealed class RealExportTests : ImportTest
{
    [Fact]
    public void ControlUp_machines_leave_out_the_zeros_of_machines_in_error()
    {
        var file = Sample("controlup/CUMONITOR01.controlUp.demo-ControlUp_Machines_09_28_2020_08_10_56.csv");
        List<double> Values(string source) =>
            [.. file.Series.Where(series => series.Source == source).Select(series => series.Mean)];

        Assert.Equal((Import.ControlUp, 59, 0, 0), (file.Format, file.Rows, file.BadCells, file.SkippedRows));
        Assert.Equal(new DateTimeOffset(2020, 9, 28, 8, 10, 56, default), file.From);
        Assert.Equal(
            (57, 13.3442, 100),
            (Values("CPU").Count, Math.Round(Values("CPU").Average(), 4), Values("CPU").Max())
        );
        Assert.Equal(2398.76, Values("Memory Utilization").Sum(), 6);
        Assert.Equal(
            (5, 105, 3615),
            (Values("User Sessions").Sum(), Values("Sessions").Sum(), Values("Processes").Sum())
        );
        Assert.Equal([4, 4.5, 13], Values("Avg. Logon Duration").Order());
    }

    [Fact]
    public void A_registry_trace_is_summed_in_every_way()
    {
        var file = Sample("procmon/win10-registry-27col.csv");
        var trace = file.Trace!;

        Assert.Equal(
            (4000, 539.9628, 98.1336),
            (
                trace.Classes[0].Count,
                Math.Round(trace.Classes[0].TotalMs!.Value, 4),
                Math.Round(trace.Classes[0].MaxMs!.Value, 4)
            )
        );
        Assert.Equal(
            (2105, 1036, 1091),
            (
                Count(trace.Operations, "RegQueryValue"),
                Count(trace.Operations, "RegQueryKey"),
                Count(trace.Results, "NAME NOT FOUND")
            )
        );
        Assert.All(new[] { trace.Operations, trace.Access, trace.Hives, trace.Processes }, tallies =>
            Assert.Equal(539.9628, tallies.Sum(tally => tally.TotalMs!.Value), 6)
        );
        Assert.Equal(
            979,
            Sample("procmon/win10-registry-27col.csv", InUtc with { Filter = new() { Session = 1 } })
                .Operations.Sum(tally => tally.Count)
        );
        Assert.Empty(file.Findings);
    }

    [Fact]
    public void Waits_are_left_out_of_file_time()
    {
        var file = Sample("procmon/win10-filesystem-27col.csv");

        Assert.Equal((3000, 2, 636), (file.Rows, file.BlankCells, Count(file.Operations, "WriteFile")));
        Assert.Equal(26_605.3181, Assert.Single(file.Trace!.Classes).TotalMs!.Value, 6);
        Assert.Equal(156_411.1237, file.Operations.Sum(tally => (tally.TotalMs ?? 0) + (tally.WaitMs ?? 0)), 6);
    }

    [Fact]
    public void Bare_carriage_returns_stay_in_their_row_and_the_Detail_column_stays_out()
    {
        var file = Sample("procmon/win10-process-bare-cr-27col.csv");

        Assert.Equal((38, 15), (file.Rows, Count(file.Operations, "Load Image")));
        Assert.DoesNotContain("APPDATA", Harness.Reporting.Data.Json.Of(file), StringComparison.OrdinalIgnoreCase);
    }

    [Fact]
    public void A_trace_with_the_default_columns_is_only_counted()
    {
        var file = Sample("procmon/comma-decimal-7col.csv");

        Assert.Equal(
            (119, 359.4936, 45, 69),
            (
                file.Rows,
                Math.Round(file.Trace!.SpanMs!.Value, 4),
                Count(file.Operations, "CreateFile"),
                Count(file.Trace.Results, "SUCCESS")
            )
        );
        Assert.All(file.Operations, tally => Assert.Null(tally.TotalMs));
        Assert.Equal(["no-duration"], Ids(file));
    }

    [Theory]
    [InlineData(
        "perfmon/en-ist-disk.csv",
        21,
        @"LogicalDisk(C:)\Avg. Disk Read Queue Length",
        20,
        0.017284,
        "2017-09-19T04:21:39"
    )]
    [InlineData(
        "perfmon/en-edt-process.csv",
        208,
        @"Process(AnyDesk)\Virtual Bytes",
        208,
        111_489_024,
        "2021-09-16T11:51:58"
    )]
    [InlineData(
        "perfmon/ru-cp1251-process.csv",
        26,
        @"Процесс(System)\% загруженности процессора",
        25,
        1.624172,
        "2021-09-20T16:48:17"
    )]
    [InlineData(
        "esxtop/esxtop-default-counters-2018.csv",
        3,
        @"Physical Cpu(_Total)\% Util Time",
        3,
        8.846667,
        "2018-04-26T14:06:27"
    )]
    [InlineData(
        "esxtop/esxtop-default-counters-2018.csv",
        3,
        @"Physical Cpu(_Total)\% Processor Time",
        3,
        5.643333,
        "2018-04-26T14:06:27"
    )]
    [InlineData(
        "esxtop/esxtop-default-counters-2018.csv",
        3,
        @"Group Cpu(1423953:poseidon)\% Ready",
        3,
        2.69,
        "2018-04-26T14:06:27"
    )]
    [InlineData(
        "esxtop/esxtop-default-counters-2018.csv",
        3,
        @"Physical Disk Adapter(vmhba0)\Commands/sec",
        3,
        11.576667,
        "2018-04-26T14:06:27"
    )]
    [InlineData(
        "esxtop/esxtop-resaved-by-spreadsheet-2015.csv",
        514,
        @"Physical Cpu(0)\% Util Time",
        514,
        30.5746,
        "2015-03-26T22:42:00"
    )]
    [InlineData("vcenter/vcenter-chart-host-cpu.csv", 3, "Usage for esx47.lab.example", 3, 2.64, "2026-11-15T09:01:20")]
    [InlineData("vcenter/vcenter-chart-vm-cpu.csv", 3, "Usage for web01", 3, 1.64, "2026-11-15T09:04:20")]
    public void Counters_have_their_means(string name, int rows, string source, int count, double mean, string from)
    {
        var file = Sample(name, InUtc with { Encoding = ImportOptions.EncodingNamed("cp1251") });

        Assert.Equal(
            (rows, 0, 0, count, from),
            (file.Rows, file.BadCells, file.SkippedRows, Series(file, source).Count, $"{file.From:s}")
        );
        Assert.Equal(mean, Series(file, source).Mean, tolerance: Math.Max(1e-6, 2e-6 * Math.Min(mean, 100)));
    }

    [Theory]
    [InlineData("perfmon/en-ist-disk.csv", 8, 12)]
    [InlineData("perfmon/ru-cp1251-process.csv", 833, 1104)]
    public void Blank_cells_are_missing(string name, int blanks, int columns)
    {
        var file = Sample(name, InUtc with { Encoding = ImportOptions.EncodingNamed("windows-1251") });
        Assert.Equal(
            (blanks, (columns * file.Rows) - blanks),
            (file.BlankCells, file.Series.Sum(series => (long)series.Count))
        );
    }

    [Fact]
    public void A_code_page_that_was_not_named_is_pointed_out() =>
        Assert.Contains("unreadable-names", Ids(Sample("perfmon/ru-cp1251-process.csv")));

    [Fact]
    public void Ready_time_is_for_one_vCPU_and_only_of_real_VMs()
    {
        var ready = Sample("esxtop/esxtop-default-counters-2018.csv")
            .Series.Where(series => series.Metric == Metrics.CpuReady)
            .ToList();

        Assert.Equal(
            ["ananke", "hermes", "ouranos", "portunus", "poseidon", "styx"],
            ready.Select(series => series.Entity).Order()
        );
        Assert.Equal(
            (2.08 + 1.56 + 0.90 + 1.28 + 0.97 + 1.24) / 6,
            ready.Single(series => series.Entity == "poseidon").Mean,
            9
        );
    }

    [Theory]
    [InlineData("eventlog/gpresult-lab-dc.xml")]
    [InlineData("eventlog/grouppolicy-events-extracted.xml")]
    public void Computer_passes_are_timed_and_are_no_logons(string name)
    {
        var file = Sample(name);

        Assert.Equal((69, 0), (file.Rows, file.Logons.Count));
        Assert.Equal(
            [(PassKind.ComputerManual, 312.5092), (PassKind.ComputerPeriodic, 109.3948)],
            file.Passes.Select(pass => (pass.Kind, pass.Ms!.Value))
        );
        Assert.Equal(
            [("Registry", 16, false), ("Security", 172, true), (PolicyExtensions.Infrastructure, 124, false)],
            file.Passes[0].Parts.Select(part => (part.Name, (int)part.Ms, part.Background))
        );
    }

    private static FileSummary Sample(string name, ImportOptions? options = null) =>
        Read(Repository.Sample(name), options);

    private static long Count(IEnumerable<Tally> tallies, string name) =>
        tallies.Where(tally => tally.Name == name).Sum(tally => tally.Count);
}
