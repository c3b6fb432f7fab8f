using System.Runtime.Versioning;
using Microsoft.Win32;

namespace Harness.Agent.Machine;

/// <summary>How many sessions this host is set to take. A ramp that meets such a limit measures the setting.</summary>
internal static class SessionLimit
{
    private const string Xrdp = "/etc/xrdp/sesman.ini";
    private const string RemoteDesktopPolicy = @"SOFTWARE\Policies\Microsoft\Windows NT\Terminal Services";
    private const string CitrixAgentService = @"SYSTEM\CurrentControlSet\Services\BrokerAgent";
    private const string WindowsVersion = @"SOFTWARE\Microsoft\Windows NT\CurrentVersion";
    private const string TerminalServer = @"SYSTEM\CurrentControlSet\Control\Terminal Server";

    /// <summary>What the policy holds when it sets no limit.</summary>
    private const int Unlimited = 999_999;

    /// <returns>A number, perhaps with a remark; null when no limit is known.</returns>
    public static string? Read() => OperatingSystem.IsWindows() ? OfWindows() : OfXrdp();

    private static string? OfXrdp()
    {
        if (!File.Exists(Xrdp))
            return null;

        var settings = File.ReadLines(Xrdp).Select(line => line.Split('=', 2, StringSplitOptions.TrimEntries));
        return settings.LastOrDefault(pair => pair is ["MaxSessions", not "0"])?[1];
    }

    [SupportedOSPlatform("windows")]
    private static string? OfWindows()
    {
        static object? Setting(string key, string name) => Registry.GetValue($@"HKEY_LOCAL_MACHINE\{key}", name, null);

        var limit = Setting(RemoteDesktopPolicy, "MaxInstanceCount") as int?;
        if (limit is > 0 and < Unlimited)
            return $"{limit}";
        if (Setting(CitrixAgentService, "ImagePath") is not null)
            return "250 by Citrix's default";

        var isServer = Setting(WindowsVersion, "InstallationType") is "Server";
        var lacksRole = isServer && Setting(TerminalServer, "TSAppCompat") is 0;
        return lacksRole ? "2 without the Session Host role" : null;
    }
}
