using Harness.Launching;
using Harness.Launching.Connectors;

namespace Harness.Tests.Launching;

public sealed class MstscTests
{
    private static readonly Target Farm = new()
    {
        Address = "broker.example",
        Gateway = "gate.example:8443",
        LoadBalanceInfo = "tsv://MS Terminal Services Plugin.1.Farm",
        Resolution = "1280x720",
    };

    [Fact]
    public void The_file_has_the_broker_the_gateway_and_only_the_protected_password()
    {
        var file = MstscConnector.RdpFile(Farm, new(@"LAB\ann", "hunter2"), [1, 171]);

        Assert.Superset(
            new HashSet<string>
            {
                "full address:s:broker.example",
                @"username:s:LAB\ann",
                "password 51:b:01AB",
                $"loadbalanceinfo:s:{Farm.LoadBalanceInfo}",
                "gatewayhostname:s:gate.example:8443",
                "authentication level:i:1",
                "desktopheight:i:720",
            },
            file.Split("\r\n").ToHashSet()
        );
        Assert.DoesNotContain("hunter2", file);
    }

    [Theory]
    [InlineData(true, "/g:gate.example:8443")]
    [InlineData(false, "/gateway:g:gate.example:8443")]
    public void FreeRDP_gets_the_same_two_settings(bool isVersion2, string gateway) =>
        Assert.Superset(
            new HashSet<string> { gateway, $"/load-balance-info:{Farm.LoadBalanceInfo}" },
            FreeRdpOptions.For(Farm, new("ann", null), TimeSpan.Zero, isVersion2).ToHashSet()
        );

    [Fact]
    public void Settings_that_stop_an_unattended_launcher_are_named()
    {
        var settings = new Dictionary<string, int?>
        {
            ["RedirectionWarningDialogVersion"] = 1,
            ["RdpLaunchConsentAccepted"] = 1,
            ["RemoteDesktop_SuppressWhenMinimized"] = 2,
        };

        Assert.Equal(2, MstscConnector.Obstacles((_, _) => null).Count());
        Assert.Empty(MstscConnector.Obstacles((_, name) => settings.GetValueOrDefault(name)));
        Assert.Contains(
            "passwords to be saved",
            MstscConnector.Obstacles((_, name) => settings.GetValueOrDefault(name, 1)).Single()
        );
    }
}
