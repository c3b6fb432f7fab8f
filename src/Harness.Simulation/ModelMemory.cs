using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Protocol.Settings;

namespace Harness.Simulation;

public sealed record ModelMemory
{
    private const double BytesInMb = 1 << 20;

    [Description("The physical host's memory."), Required, Bytes]
    public long Host { get; init; }

    [Description("The memory that a VM takes with nobody logged on."), Required, Bytes]
    public long Vm { get; init; }

    [Description("The memory that each user adds."), Required, Bytes]
    public long User { get; init; }

    internal double HostMb => Host / BytesInMb;

    /// <summary>What does not fit is taken back from the VMs by ballooning.</summary>
    internal IEnumerable<Sample> Sample(double atMs, int vms, int users)
    {
        var wanted = ((double)vms * Vm) + ((double)users * User);
        var percent = Math.Min(100, 100 * wanted / Host);
        var balloonedMb = Math.Max(0, wanted - Host) / BytesInMb;
        yield return new Sample(atMs, VirtualHost.Name, MachineRole.PhysicalHost, Metrics.Memory, percent);
        yield return new Sample(atMs, VirtualHost.Name, MachineRole.PhysicalHost, Metrics.MemoryBallooned, balloonedMb);
    }
}
