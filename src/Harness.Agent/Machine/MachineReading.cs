using System.Net.NetworkInformation;
using Harness.Protocol.Messages;

namespace Harness.Agent.Machine;

/// <summary>
/// Running totals, in any one unit. Time that a hypervisor took away is absent where the system does not tell it.
/// </summary>
internal sealed record CpuTimes(double User, double Privileged, double Idle, double? Stolen)
{
    public double Total => User + Privileged + Idle + (Stolen ?? 0);
}

internal sealed record DiskTotals(double Reads, double Writes, double ReadBytes, double WrittenBytes);

internal sealed record NetworkTotals(double ReceivedBytes, double SentBytes);

internal sealed record MemoryState(double TotalBytes, double AvailableBytes);

/// <summary>A machine's totals at one moment. What could not be read is null, and gives no counter.</summary>
internal sealed record MachineReading(
    double AtMs,
    CpuTimes? Cpu,
    MemoryState? Memory,
    DiskTotals? Disk,
    NetworkTotals? Network
)
{
    private const double Megabyte = 1024 * 1024;

    public static MachineReading Take(double atMs)
    {
        if (OperatingSystem.IsWindows())
            return new(atMs, WindowsApi.Cpu(), WindowsApi.Memory(), Disk: null, ReadNetwork());
        if (OperatingSystem.IsLinux())
            return new(atMs, LinuxKernel.Cpu(), LinuxKernel.Memory(), LinuxKernel.Disk(), ReadNetwork());

        return new(atMs, Cpu: null, Memory: null, Disk: null, ReadNetwork());
    }

    /// <summary>
    /// A total that went backwards has wrapped or lost a device, so it says nothing about this interval.
    /// </summary>
    public IEnumerable<(string Metric, double Value)> Since(MachineReading before) =>
        Changes(before).Where(change => change.Value >= 0);

    private IEnumerable<(string Metric, double Value)> Changes(MachineReading before)
    {
        var seconds = (AtMs - before.AtMs) / 1000;
        double MegabytesPerSecond(double bytes) => bytes / Megabyte / seconds;

        if (Cpu is { } cpu && before.Cpu is { } was && cpu.Total > was.Total)
        {
            double Percent(double spent) => 100 * spent / (cpu.Total - was.Total);
            var busy = cpu.Total - cpu.Idle;
            var wasBusy = was.Total - was.Idle;
            yield return (Metrics.Cpu, Percent(busy - wasBusy));
            yield return (Metrics.CpuUser, Percent(cpu.User - was.User));
            yield return (Metrics.CpuPrivileged, Percent(cpu.Privileged - was.Privileged));
            if (cpu.Stolen - was.Stolen is { } stolen)
                yield return (Metrics.CpuStolen, Percent(stolen));
        }

        if (Memory is { } memory)
            yield return (Metrics.Memory, 100 * (1 - (memory.AvailableBytes / memory.TotalBytes)));
        if (Disk is { } disk && before.Disk is { } diskWas)
        {
            yield return (Metrics.DiskReads, (disk.Reads - diskWas.Reads) / seconds);
            yield return (Metrics.DiskWrites, (disk.Writes - diskWas.Writes) / seconds);
            yield return (Metrics.DiskRead, MegabytesPerSecond(disk.ReadBytes - diskWas.ReadBytes));
            yield return (Metrics.DiskWritten, MegabytesPerSecond(disk.WrittenBytes - diskWas.WrittenBytes));
        }

        if (Network is { } network && before.Network is { } networkWas)
        {
            yield return (
                Metrics.NetworkReceived,
                MegabytesPerSecond(network.ReceivedBytes - networkWas.ReceivedBytes)
            );
            yield return (Metrics.NetworkSent, MegabytesPerSecond(network.SentBytes - networkWas.SentBytes));
        }
    }

    /// <summary>A bond, a bridge or a VLAN would count its cards' traffic again.</summary>
    private static bool LiesOnOtherCards(NetworkInterface card) =>
        OperatingSystem.IsLinux()
        && Directory.EnumerateFileSystemEntries($"/sys/class/net/{card.Name}", "lower_*").Any();

    private static NetworkTotals? ReadNetwork()
    {
        try
        {
            var cards = NetworkInterface
                .GetAllNetworkInterfaces()
                .Where(card => card.NetworkInterfaceType != NetworkInterfaceType.Loopback)
                .Where(card => !LiesOnOtherCards(card))
                .Select(card => card.GetIPStatistics())
                .ToList();
            return cards.Count == 0
                ? null
                : new NetworkTotals(cards.Sum(card => card.BytesReceived), cards.Sum(card => card.BytesSent));
        }
        catch (Exception error) when (error is NetworkInformationException or IOException)
        {
            return null;
        }
    }
}
