using Microsoft.Win32;

namespace Harness.Agent.Machine;

/// <summary>How many sessions this host is set to take. A ramp that meets such a limit measures the setting.</summary>
internal static class SessionLimit
{
    private const string Xrdp = "/etc/xrdp/sesman.ini";

    /// <returns>A number, perhaps with a remark; null when no limit is known.</returns>
    public static string? Read()
    {
        if (!OperatingSystem.IsWindows())
        {
            return File.Exists(Xrdp)
                ? File.ReadLines(Xrdp)
                    .Select(line => line.Split('=', 2, StringSplitOptions.TrimEntries))
                    .LastOrDefault(pair => pair is ["MaxSessions", not "0"])
                    ?[1]
                : null;
        }

        static object? Setting(string key, string name) => Registry.GetValue($@"HKEY_LOCAL_MACHINE\{key}", name, null);
        return Setting(@"SOFTWARE\Policies\Microsoft\Windows NT\Terminal Services", "MaxInstanceCount")
                is int limit
                    and > 0
                    and < 999_999
                ? $"{limit}"
            : Setting(@"SYSTEM\CurrentControlSet\Services\BrokerAgent", "ImagePath") is not null
                ? "250 by Citrix's default"
            : Setting(@"SOFTWARE\Microsoft\Windows NT\CurrentVersion", "InstallationType") is "Server"
            && Setting(@"SYSTEM\CurrentControlSet\Control\Terminal Server", "TSAppCompat") is 0
                ? "2 without the Session Host role"
            : null;
    }
}
