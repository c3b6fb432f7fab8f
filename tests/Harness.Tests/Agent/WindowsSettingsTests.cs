using Harness.Agent.Machine;
using Harness.Protocol.Messages;

namespace Harness.Tests.Agent;

public sealed class WindowsSettingsTests
{
    private const string Version = @"SOFTWARE\Microsoft\Windows NT\CurrentVersion\";
    private const string Security = @"SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System\";
    private const string Policy = @"SOFTWARE\Policies\Microsoft\Windows NT\Terminal Services\";
    private const string Control = @"SYSTEM\CurrentControlSet\Control\";
    private const string Listener = Control + @"Terminal Server\WinStations\RDP-Tcp\";
    private const string Quota = @"Session Manager\Quota System\EnableCpuQuota";

    private readonly Dictionary<string, object> _registry = [];

    [Theory]
    [InlineData(Version + "UBR", 3775, Facts.UpdateRevision, "3775")]
    [InlineData(Version + "UBR", "text", Facts.UpdateRevision, null)]
    [InlineData(Version + "UBR", 1, Facts.FairShare, null)]
    [InlineData(Version + "UBR", 1, Facts.NetworkDetection, "not configured")]
    [InlineData(Version + "UBR", 1, Facts.PasswordPrompt, "off")]
    [InlineData(Policy + "SelectNetworkDetect", 2, Facts.NetworkDetection, "at connect time only")]
    [InlineData(Policy + "SelectNetworkDetect", 9, Facts.NetworkDetection, "unknown (9)")]
    [InlineData(Security + "LegalNoticeText", "Property of Contoso", Facts.LegalNotice, "on")]
    [InlineData(Security + "LegalNoticeText", new[] { "", "Keep out" }, Facts.LegalNotice, "on")]
    [InlineData(Security + "LegalNoticeText", "\0 ", Facts.LegalNotice, "off")]
    [InlineData(Version + @"Winlogon\LegalNoticeCaption", "Notice", Facts.LegalNotice, "on")]
    [InlineData(Listener + "fPromptForPassword", 1, Facts.PasswordPrompt, "on")]
    [InlineData(Control + Quota, 1, Facts.FairShare, "on")]
    public void A_value_becomes_a_fact(string path, object value, string fact, string? expected)
    {
        _registry[path] = value;

        Assert.Equal(expected, Read(fact));
    }

    [Fact]
    public void A_policy_takes_precedence_over_the_hosts_own_value()
    {
        _registry[Listener + "fPromptForPassword"] = 1;
        _registry[Policy + "fPromptForPassword"] = 0;
        _registry[Control + Quota] = 1;
        _registry[@"SOFTWARE\Policies\Microsoft\Windows\" + Quota] = 0;

        Assert.Equal("off", Read(Facts.PasswordPrompt));
        Assert.Equal("off", Read(Facts.FairShare));
    }

    private string? Read(string fact) =>
        new WindowsSettings((key, name) => _registry.GetValueOrDefault($@"{key}\{name}"))
            .Describe()
            .SingleOrDefault(each => each.Name == fact)
            .Text;
}
