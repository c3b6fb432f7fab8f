using System.Diagnostics.Eventing.Reader;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;
using System.Runtime.Versioning;
using Harness.Protocol.Messages;
using Microsoft.Win32;

namespace Harness.Agent.Machine;

/// <summary>This system's defences against side channels, as facts.</summary>
internal static partial class Mitigations
{
    private const string LinuxFolder = "/sys/devices/system/cpu/vulnerabilities";
    private const string MemoryManagementKey =
        @"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management";

    private const int STATUS_SUCCESS = 0;
    private const int SystemKernelVaShadowInformation = 196;
    private const int SystemSpeculationControlInformation = 201;

    public static IEnumerable<(string Name, string Text)> Read()
    {
        var mitigations = OperatingSystem.IsWindows() ? OfWindows() : OfLinux();
        return mitigations.Select(each => (Facts.Mitigation + each.Name, each.Text));
    }

    internal static string HyperVScheduler(int type) =>
        type switch
        {
            1 => "classic, without SMT",
            2 => "classic",
            3 => "core",
            4 => "root",
            _ => $"type {type}",
        };

    private static IEnumerable<(string Name, string Text)> OfLinux()
    {
        var files = Directory.Exists(LinuxFolder) ? Directory.GetFiles(LinuxFolder) : [];
        return files.Order().Select(file => (Path.GetFileName(file), File.ReadAllText(file).Trim()));
    }

    [SupportedOSPlatform("windows")]
    private static IEnumerable<(string Name, string Text)> OfWindows()
    {
        var control = ReadFlags(SystemSpeculationControlInformation);
        var shadow = ReadFlags(SystemKernelVaShadowInformation);
        var overrides = Registry.GetValue(MemoryManagementKey, "FeatureSettingsOverride", null) as int?;
        var mask = Registry.GetValue(MemoryManagementKey, "FeatureSettingsOverrideMask", null) as int?;

        // The processor's vendor is "GenuineIntel", of which EBX holds the start.
        var isIntel = X86Base.IsSupported && X86Base.CpuId(0, 0).Ebx == BitConverter.ToInt32("Genu"u8);
        return MitigationFlags.Decode(control, shadow, overrides, mask, isIntel).Concat(OfHyperV());
    }

    /// <returns>The first word of flags; null where Windows is too old to know of them.</returns>
    private static uint? ReadFlags(int informationClass)
    {
        // Newer systems answer with two words, and older ones take room for only one.
        var status = NtQuerySystemInformation(informationClass, out var words, 2 * sizeof(uint), out _);
        if (status != STATUS_SUCCESS)
            status = NtQuerySystemInformation(informationClass, out words, sizeof(uint), out _);
        return status == STATUS_SUCCESS ? (uint)words : null;
    }

    /// <summary>Only a machine that runs the hypervisor has this event.</summary>
    [SupportedOSPlatform("windows")]
    private static (string Name, string Text)[] OfHyperV()
    {
        try
        {
            const string SchedulerEvent =
                "*[System[Provider[@Name='Microsoft-Windows-Hyper-V-Hypervisor'] and EventID=2]]";
            var newestFirst = new EventLogQuery("System", PathType.LogName, SchedulerEvent) { ReverseDirection = true };
            using var log = new EventLogReader(newestFirst);
            using var newest = log.ReadEvent();
            if (newest?.Properties is not [{ Value: IConvertible type }, ..])
                return [];

            return [("Hyper-V scheduler", HyperVScheduler(type.ToInt32(null)))];
        }
        catch (Exception error)
            when (error
                    is EventLogException
                        or UnauthorizedAccessException
                        or EntryPointNotFoundException
                        or FormatException
            )
        {
            return [];
        }
    }

    [LibraryImport("ntdll")]
    private static partial int NtQuerySystemInformation(int kind, out ulong words, int bytes, out int returned);
}
