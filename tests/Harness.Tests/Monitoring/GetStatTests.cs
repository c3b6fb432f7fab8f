using Harness.Analysis.Runs;
using Harness.Monitoring.Importing;
using Harness.Protocol.Messages;

namespace Harness.Tests.Monitoring;

/// <summary>Synthetic, since no export of PowerCLI's is public.</summary>
public sealed class GetStatTests : ImportTest
{
    private const string Header = "Value,Timestamp,MetricId,Entity,EntityId,IntervalSecs,Instance\n";
    private const string Mixed =
        Header
        + """
            9000,2026-03-31 10:05:00,cpu.ready.summation,rds02,VirtualMachine-vm-12,300,
            3000,2026-03-31 10:05:00,cpu.ready.summation,rds02,VirtualMachine-vm-12,300,0
            41.5,2026-03-31 10:05:00,cpu.usage.average,esx01,HostSystem-host-9,300,
            2048,2026-03-31 10:05:00,mem.vmmemctl.average,esx01,HostSystem-host-9,300,
            -1,2026-03-31 10:00:00,mem.vmmemctl.average,esx01,HostSystem-host-9,300,
            6000,2026-03-31 10:05:00,cpu.ready.summation,rds02,VirtualMachine-vm-12,300,1
            77,2026-03-31 10:05:00,sys.uptime.latest,esx01,HostSystem-host-9,300,

            """;

    [Fact]
    public void Ready_time_is_a_share_of_its_interval_for_the_whole_VM()
    {
        var file = Read(Case("getstat.csv"));

        Assert.Equal(
            [("rds01", Metrics.CpuGroupReady, 2.0)],
            file.Series.Select(series => (series.Entity, series.Metric, series.Mean))
        );
        Assert.Equal(("powercli", "2025-03-18T10:00:20"), (file.Format, $"{file.From:s}"));
    }

    [Fact]
    public void Hosts_VMs_and_vCPUs_are_told_apart()
    {
        var import = Assert.Single(Importer.Read([Scratch.Write("stat.csv", Mixed)], InUtc));

        Assert.Equal(
            [
                (MachineRole.VirtualMachine, Metrics.CpuGroupReady, 3),
                (MachineRole.VirtualMachine, Metrics.CpuReady, 1.5),
                (MachineRole.PhysicalHost, Metrics.CpuUsage, 41.5),
                (MachineRole.PhysicalHost, Metrics.MemoryBallooned, 2),
            ],
            import.Series.Select(series => (series.Role, series.Metric, series.Whole().Mean))
        );
        Assert.Contains("'sys.uptime.latest'", Assert.Single(import.Findings).Message);
    }

    [Fact]
    public void A_counter_that_is_asked_for_keeps_its_name()
    {
        var file = ReadText(Mixed, InUtc with { Counters = ["uptime"] });

        Assert.Equal((77, 0), (Series(file, "sys.uptime.latest").Mean, file.Findings.Count));
    }

    [Theory]
    [InlineData("31.03.2026 14:00:20")]
    [InlineData("31.3.2026 14.00.20")]
    [InlineData("3/31/2026 2:00:20 PM")]
    [InlineData("2026-03-31 오후 2:00:20")]
    public void A_type_line_semicolons_and_regional_spellings_are_read(string time)
    {
        var file = ReadText(
            $"#TYPE VMware.FloatSampleImpl\n{Header.Replace(',', ';')}\"4,5\";\"{time}\";cpu.usage.average;vm;;20;\n"
        );

        Assert.Equal((4.5, "2026-03-31T14:00:20"), (Assert.Single(file.Series).Mean, $"{file.From:s}"));
    }

    [Theory]
    [InlineData("400,2026-03-31 10:00:20,cpu.ready.summation,vm,,20,", "rows-repeated", 2)]
    [InlineData("800,2026-03-31 10:00:20,cpu.ready.summation,vm,,20,", "same-time-values", 3)]
    [InlineData("72000,2026-03-31 09:00:00,cpu.ready.summation,vm,,\"1,800\",", "mixed-intervals", 3)]
    [InlineData("800,2026-03-31 10:00:40,cpu.ready.summation,vm,,,", "bad-cells", 2)]
    [InlineData("800,soon,cpu.ready.summation,vm,,20,", "rows-skipped", 2)]
    public void A_row_that_does_not_count_as_usual_is_pointed_out(string row, string finding, double mean)
    {
        var file = ReadText($"{Header}400,2026-03-31 10:00:20,cpu.ready.summation,vm,,20,\n{row}\n");

        Assert.Equal((finding, mean), (Assert.Single(Ids(file)), Assert.Single(file.Series).Mean));
    }

    [Theory]
    [InlineData("IntervalSecs")]
    [InlineData("Timestamp")]
    public void A_column_that_is_needed_is_named(string column) =>
        Assert.Contains(column, Refusal(Mixed.Replace(column, "Other")));

    [Fact]
    public void Damage_is_survived() => AssertSurvivesDamage(Mixed);
}
