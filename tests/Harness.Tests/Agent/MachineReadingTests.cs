using Harness.Agent.Machine;
using Harness.Protocol.Messages;

namespace Harness.Tests.Agent;

public sealed class MachineReadingTests
{
    [Fact]
    public void CPU_covers_only_the_CPUs_that_the_host_is_confined_to()
    {
        MachineReading At(double ms, string cpu2) =>
            new(
                ms,
                LinuxKernel.ParseCpu(
                    ["cpu  9 9 9 9 9 9 9 9", $"cpu1 {ms} 0 0 0 0 0 0 0", $"cpu2 {cpu2}", "intr 5"],
                    LinuxKernel.ParseCpuList("0,2-3")
                ),
                null,
                null,
                null
            );
        Assert.Equal(
            [(Metrics.Cpu, 75), (Metrics.CpuUser, 50), (Metrics.CpuPrivileged, 20), (Metrics.CpuStolen, 5)],
            At(1000, "40 10 15 20 5 2 3 5").Since(At(0, "0 0 0 0 0 0 0 0"))
        );
    }

    [Fact]
    public void Disks_count_once_and_a_total_that_went_backwards_gives_no_sample()
    {
        static MachineReading At(double ms, int reads, int sectors) =>
            new(
                ms,
                null,
                null,
                LinuxKernel.ParseDisks(
                    [$" 8 0 sda {reads} 0 0 0 10 0 {sectors} 0", " 8 1 sda1 99 0 99 0 99 0 99 0"],
                    disk => disk == "sda"
                ),
                null
            );
        Assert.Equal(
            [(Metrics.DiskWrites, 0), (Metrics.DiskRead, 0), (Metrics.DiskWritten, 1)],
            At(2000, 1, 4096).Since(At(0, 50, 0))
        );
    }
}
