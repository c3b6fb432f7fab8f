using Harness.Launching;
using Harness.Launching.Connectors;
using Harness.Protocol;

namespace Harness.Tests.Launching;

public sealed class MstscTests
{
    private const string Thumbprint = "0123456789abcdef0123456789ABCDEF01234567";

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

    [Theory]
    [InlineData(false, "", null, null)]
    [InlineData(false, "RedirectionWarningDialogVersion", null, "a dialog for each unsigned")]
    [InlineData(false, "RdpLaunchConsentAccepted", null, "consent")]
    [InlineData(false, "RemoteDesktop_SuppressWhenMinimized", null, "minimised")]
    [InlineData(false, "DisablePasswordSaving", 1, "passwords to be saved")]
    [InlineData(false, "AllowUnsignedFiles", 0, "unknown publishers' is disabled")]
    [InlineData(true, "AllowUnsignedFiles", 0, null)]
    [InlineData(true, "RedirectionWarningDialogVersion", null, null)]
    [InlineData(true, "TrustedCertThumbprints", null, "trusts no publisher")]
    public void Settings_that_stop_an_unattended_launcher_are_named(
        bool signsFiles,
        string changed,
        int? value,
        string? obstacle
    )
    {
        var settings = new Dictionary<string, object?>
        {
            ["RedirectionWarningDialogVersion"] = 1,
            ["RdpLaunchConsentAccepted"] = 1,
            ["RemoteDesktop_SuppressWhenMinimized"] = 2,
            ["TrustedCertThumbprints"] = Thumbprint,
            [changed] = value,
        };

        var obstacles = MstscPolicies.Obstacles((_, name) => settings.GetValueOrDefault(name), signsFiles);

        if (obstacle is null)
            Assert.Empty(obstacles);
        else
            Assert.Contains(obstacle, Assert.Single(obstacles));
    }

    [Theory]
    [InlineData($"""[ "$1 $2" = "/sha256 {Thumbprint}" ] && echo signature:s:AQAB >>"$3" """, null)]
    [InlineData("echo The rdp file could not be signed.", "wrote no signature: The rdp file could not be signed")]
    [InlineData("echo No such certificate; exit 1", "exited with code 1: No such certificate")]
    public async Task A_file_counts_as_signed_only_when_rdpsign_has_signed_it(string script, string? problem)
    {
        using var scratch = new Scratch();
        var program = scratch.Write("rdpsign", $"#!/bin/sh\n{script}\n");
        if (!OperatingSystem.IsWindows())
            File.SetUnixFileMode(program, UnixFileMode.UserRead | UnixFileMode.UserExecute);
        var file = scratch.Write("ann.rdp", "full address:s:broker.example\n");
        var signer = new RdpFileSigner(Thumbprint, new Dictionary<string, string?>(), program);

        var error = await Record.ExceptionAsync(() => signer.SignAsync(file, default));

        if (problem is null)
            Assert.Null(error);
        else
            Assert.Contains(problem, Assert.IsType<RunFailedException>(error).Message);
    }

    [Theory]
    [InlineData(Thumbprint, 0)]
    [InlineData("CN=launcher", 1)]
    public void A_certificate_is_named_by_its_thumbprint(string text, int problems) =>
        Assert.Equal(problems, MstscConnector.Check(Farm with { SignWith = text }).Count());
}
