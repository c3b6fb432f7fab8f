using System.Security;
using Harness.Protocol.Messages;
using Microsoft.Win32;

namespace Harness.Agent.Machine;

/// <summary>Settings of Windows that hold a logon up, or change what a host carries.</summary>
/// <param name="read">Gives a value under HKLM by its key and name, or null.</param>
internal sealed class WindowsSettings(Func<string, string, object?> read)
{
    private const string Version = @"SOFTWARE\Microsoft\Windows NT\CurrentVersion";
    private const string Winlogon = Version + @"\Winlogon";
    private const string SystemPolicy = @"SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System";
    private const string RemoteDesktopPolicy = @"SOFTWARE\Policies\Microsoft\Windows NT\Terminal Services";
    private const string Listener = @"SYSTEM\CurrentControlSet\Control\Terminal Server\WinStations\RDP-Tcp";
    private const string QuotaPolicy = @"SOFTWARE\Policies\Microsoft\Windows\Session Manager\Quota System";
    private const string Quota = @"SYSTEM\CurrentControlSet\Control\Session Manager\Quota System";

    public static IReadOnlyList<(string Name, string Text)> Read()
    {
        try
        {
            return OperatingSystem.IsWindows() ? [.. new WindowsSettings(ReadRegistry).Describe()] : [];
        }
        catch (Exception error) when (error is SecurityException or UnauthorizedAccessException or IOException)
        {
            // A setting that cannot be read must not be reported as off.
            return [];
        }
    }

    public IEnumerable<(string Name, string Text)> Describe()
    {
        if (read(Version, "UBR") is int revision)
            yield return (Facts.UpdateRevision, $"{revision}");

        yield return (Facts.NetworkDetection, DescribeNetworkDetection());

        var hasNotice = HasNotice(SystemPolicy) || HasNotice(Winlogon);
        yield return (Facts.LegalNotice, OnOrOff(hasNotice));

        var asksForPassword = Number(RemoteDesktopPolicy, Listener, "fPromptForPassword") > 0;
        yield return (Facts.PasswordPrompt, OnOrOff(asksForPassword));

        if (Number(QuotaPolicy, Quota, "EnableCpuQuota") is { } quota)
            yield return (Facts.FairShare, OnOrOff(quota != 0));
    }

    private static object? ReadRegistry(string key, string name) =>
        OperatingSystem.IsWindows() ? Registry.GetValue($@"HKEY_LOCAL_MACHINE\{key}", name, null) : null;

    private static string OnOrOff(bool isOn) => isOn ? Facts.On : Facts.Off;

    private string DescribeNetworkDetection() =>
        Number(RemoteDesktopPolicy, Listener, "SelectNetworkDetect") switch
        {
            null => "not configured",
            0 => "at connect time and continuous",
            1 => "continuous only",
            2 => "at connect time only",
            3 => Facts.Off,
            var other => $"unknown ({other})",
        };

    /// <summary>A policy takes precedence over the host's own value.</summary>
    private int? Number(string policyKey, string ownKey, string name) =>
        read(policyKey, name) as int? ?? read(ownKey, name) as int?;

    private bool HasNotice(string key) =>
        HasText(read(key, "LegalNoticeCaption")) || HasText(read(key, "LegalNoticeText"));

    /// <summary>An empty notice may be stored as a null character.</summary>
    private static bool HasText(object? value) =>
        value switch
        {
            string text => text.Any(letter => letter != '\0' && !char.IsWhiteSpace(letter)),
            string[] lines => lines.Any(HasText),
            _ => false,
        };
}
