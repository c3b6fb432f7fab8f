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
    private const int SpeculationControl = 201;
    private const int KernelShadow = 196;

    public static IEnumerable<(string Name, string Text)> Read() =>
        (OperatingSystem.IsWindows() ? OfWindows() : OfLinux()).Select(each =>
            (Facts.Mitigation + each.Name, each.Text)
        );

    /// <summary>Each word is null where Windows is too old to know of it.</summary>
    internal static IEnumerable<(string Name, string Text)> Decode(
        uint? control,
        uint? shadow,
        int? overrides,
        int? mask,
        bool isIntel = true
    )
    {
        const string Unknown = "not supported by this Windows";
        static bool Has(uint? word, uint bits) => (word & bits) == bits;
        var shadowed = Has(shadow, 0x1);
        var notNeeded = Has(shadow, 0x20) && !Has(shadow, 0x10);
        yield return (
            "Spectre v2",
            control is null ? Unknown
            : Has(control, 0x1)
                ? "on"
                    + (
                        Has(control, 0x10000) ? ", enhanced IBRS"
                        : Has(control, 0x4000) ? ", retpoline"
                        : ""
                    )
            : Has(control, 0x4) ? "off, for lack of microcode"
            : Has(control, 0x2) ? "off, by policy"
            : "off"
        );
        yield return (
            "KVA shadow",
            shadow is null ? Unknown
            : shadowed ? "on"
            : notNeeded ? "not needed"
            : "off"
        );
        yield return (
            "PCID",
            shadow is null ? Unknown
            : Has(shadow, 0xC) ? "on"
            : "off"
        );
        yield return (
            "L1TF",
            !Has(shadow, 0x2000) ? Unknown
            : shadowed && (shadow & 0xFC0) != 0 ? "on"
            : notNeeded ? "not needed"
            : "off"
        );
        yield return (
            "MDS",
            !Has(control, 0x4000000) ? Unknown
            : !isIntel || Has(control, 0x1000000) ? "not needed"
            : Has(control, 0x2000000) ? "on"
            : "off"
        );

        string Intent(int bit) =>
            (mask & bit) == bit
                ? (overrides & bit) == bit
                    ? "off"
                    : "on"
                : "by default";
        yield return (
            "registry intent",
            overrides is null
                ? "Windows' default"
                : $"Spectre v2 {Intent(1)}, Meltdown {Intent(2)} (override {overrides}, mask {mask ?? 0})"
        );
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

    private static IEnumerable<(string Name, string Text)> OfLinux() =>
        (Directory.Exists(LinuxFolder) ? Directory.GetFiles(LinuxFolder) : [])
            .Order()
            .Select(file => (Path.GetFileName(file), File.ReadAllText(file).Trim()));

    [SupportedOSPlatform("windows")]
    private static IEnumerable<(string Name, string Text)> OfWindows()
    {
        static int? Setting(string name) =>
            Registry.GetValue(
                @"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management",
                name,
                null
            ) as int?;
        // Newer systems answer with two words, and older ones take room for only one.
        static uint? Word(int kind) =>
            NtQuerySystemInformation(kind, out var words, 8, out _) == 0
            || NtQuerySystemInformation(kind, out words, 4, out _) == 0
                ? (uint)words
                : null;
        var isIntel = X86Base.IsSupported && X86Base.CpuId(0, 0).Ebx == BitConverter.ToInt32("Genu"u8);
        return Decode(
                Word(SpeculationControl),
                Word(KernelShadow),
                Setting("FeatureSettingsOverride"),
                Setting("FeatureSettingsOverrideMask"),
                isIntel
            )
            .Concat(OfHyperV());
    }

    /// <summary>Only a machine that runs the hypervisor has this event.</summary>
    [SupportedOSPlatform("windows")]
    private static (string Name, string Text)[] OfHyperV()
    {
        try
        {
            using var log = new EventLogReader(
                new EventLogQuery(
                    "System",
                    PathType.LogName,
                    "*[System[Provider[@Name='Microsoft-Windows-Hyper-V-Hypervisor'] and EventID=2]]"
                )
                {
                    ReverseDirection = true,
                }
            );
            using var newest = log.ReadEvent();
            return newest?.Properties is [{ Value: IConvertible type }, ..]
                ? [("Hyper-V scheduler", HyperVScheduler(type.ToInt32(null)))]
                : [];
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
