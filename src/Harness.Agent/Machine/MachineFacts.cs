using System.Runtime.InteropServices;
using Harness.Protocol.Messages;

namespace Harness.Agent.Machine;

internal static class MachineFacts
{
    public static IEnumerable<(string Name, string Text)> Read()
    {
        yield return (Facts.System, RuntimeInformation.OSDescription);
        yield return (Facts.Kernel, Environment.OSVersion.Version.ToString());

        var cpus = OperatingSystem.IsLinux() ? LinuxKernel.Cpus().Count : Environment.ProcessorCount;
        yield return (Facts.Cpus, cpus.ToString());

        var processor = OperatingSystem.IsWindows() ? WindowsApi.Processor() : LinuxKernel.Processor();
        if (processor is not null)
            yield return (Facts.Processor, processor);
        if (MachineReading.Take(0).Memory is { } memory)
            yield return (Facts.MemoryMb, $"{memory.TotalBytes / 1024 / 1024:0}");
        if (SessionLimit.Read() is { } limit)
            yield return (Facts.SessionLimit, limit);

        foreach (var setting in WindowsSettings.Read().Concat(InstalledSoftware.Read()))
            yield return setting;

        foreach (var mitigation in Mitigations.Read())
            yield return mitigation;
    }
}
