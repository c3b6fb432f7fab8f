using System.Runtime.Versioning;
using System.Security;
using Harness.Protocol.Messages;
using Microsoft.Win32;

namespace Harness.Agent.Machine;

/// <summary>
/// The versions of the programs that most often change a golden image's capacity, as Windows lists them.
/// </summary>
internal static class InstalledSoftware
{
    private const string Uninstall = @"SOFTWARE\Microsoft\Windows\CurrentVersion\Uninstall";

    /// <summary>
    /// Parts of display names. A whole name may hold its version, and would then be a new fact each month.
    /// </summary>
    private static readonly string[] Watched =
    [
        "Virtual Delivery Agent",
        "Citrix Profile Management",
        "Workspace Environment Management",
        "Horizon Agent",
        "Dynamic Environment Manager",
        "App Volumes",
        "Remote Desktop Services Infrastructure Agent",
        "FSLogix",
        "VMware Tools",
        "ControlUp",
        "uberAgent",
        "CrowdStrike",
        "Sentinel Agent",
        "Cortex XDR",
        "Sophos",
        "Trellix",
        "Trend Micro",
        "Microsoft 365 Apps",
        "Microsoft Office",
        "Microsoft Edge",
        "Microsoft OneDrive",
        "Google Chrome",
    ];

    public static IReadOnlyList<(string Name, string Text)> Read()
    {
        try
        {
            if (!OperatingSystem.IsWindows())
                return [];

            return Describe([.. Listed(RegistryView.Registry64), .. Listed(RegistryView.Registry32)]);
        }
        catch (Exception error) when (error is SecurityException or UnauthorizedAccessException or IOException)
        {
            // Half a list would read as programs that were removed.
            return [];
        }
    }

    public static List<(string Name, string Text)> Describe(IReadOnlyList<(string Name, string Version)> installed)
    {
        var facts = new List<(string Name, string Text)>();
        foreach (var part in Watched)
        {
            var matches = installed.Where(program => program.Name.Contains(part, StringComparison.OrdinalIgnoreCase));
            var versions = matches.Select(program => program.Version).Distinct().Order().ToList();
            if (versions.Count > 0)
                facts.Add((Facts.Software + part, string.Join(" and ", versions)));
        }

        return facts;
    }

    [SupportedOSPlatform("windows")]
    private static IEnumerable<(string Name, string Version)> Listed(RegistryView view)
    {
        using var machine = RegistryKey.OpenBaseKey(RegistryHive.LocalMachine, view);
        using var all = machine.OpenSubKey(Uninstall);
        foreach (var name in all?.GetSubKeyNames() ?? [])
        {
            using var program = all!.OpenSubKey(name);
            if (program?.GetValue("DisplayName") is not string title)
                continue;
            if (program.GetValue("DisplayVersion") is string version)
                yield return (title, version);
        }
    }
}
