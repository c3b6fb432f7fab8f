using Harness.Launching;
using Harness.Launching.Connectors;
using Harness.Protocol.Messages;

namespace Harness.Tests.Launching;

public sealed class FreeRdpTests
{
    [Theory]
    [InlineData("ERRCONNECT_AUTHENTICATION_FAILED", 132, SessionEnd.Rejected)]
    [InlineData("ERRCONNECT_LOGON_FAILURE", 134, SessionEnd.Rejected)]
    [InlineData("ERRCONNECT_ACCOUNT_LOCKED_OUT", 135, SessionEnd.Rejected)]
    [InlineData("ERRCONNECT_PASSWORD_MUST_CHANGE", 149, SessionEnd.Rejected)]
    [InlineData("ERRCONNECT_CONNECT_TRANSPORT_FAILED", 147, SessionEnd.Refused)]
    [InlineData("ERRINFO_SERVER_DENIED_CONNECTION", 7, SessionEnd.Refused)]
    [InlineData("ERRCONNECT_ACTIVATION_TIMEOUT", 160, SessionEnd.TimedOut)]
    [InlineData("ERRINFO_LICENSE_NO_LICENSE_SERVER", 17, SessionEnd.Unlicensed)]
    [InlineData("ERRINFO_CB_DESTINATION_POOL_NOT_FREE", 32, SessionEnd.BrokerRefused)]
    [InlineData("", 12, SessionEnd.Refused)]
    [InlineData("ERRCONNECT_TLS_CONNECT_FAILED", 143, SessionEnd.LauncherFailed)]
    [InlineData("ERRCONNECT_DNS_NAME_NOT_FOUND", 140, SessionEnd.LauncherFailed)]
    [InlineData("", 23, SessionEnd.LauncherFailed)]
    public void An_exit_is_classed_by_the_error_in_the_log(string error, int code, SessionEnd meaning)
    {
        var log = new FreeRdpLog();
        log.Read($"[ERROR][com.freerdp.core] - [nla_recv_pdu]: {error} [0x00020009]");
        Assert.Equal(meaning, log.Explain(code, "").Meaning);
    }

    [Theory]
    [InlineData(@"LAB\ann", "/u:ann", "/d:LAB")]
    [InlineData("ann@lab.example", "/u:ann@lab.example", "/d:")]
    public void Options_name_the_account_refuse_unknown_certificates_and_hold_no_password(
        string account,
        string user,
        string domain
    )
    {
        var options = FreeRdpOptions
            .For(new Target { Address = "localhost" }, new Account(account, "hunter2"), TimeSpan.FromSeconds(60))
            .ToHashSet();
        Assert.Superset(
            new HashSet<string>
            {
                user,
                domain,
                "/cert:deny",
                "-suppress-output",
                "/timeout:65000",
                "/auth-pkg-list:!kerberos",
            },
            options
        );
        Assert.DoesNotContain("hunter2", string.Concat(options));
    }

    [Theory]
    [InlineData("sdl3-freerdp")]
    [InlineData("sdl2-freerdp")]
    public void The_SDL_clients_are_found_before_the_deprecated_one_for_Windows(string name) =>
        Assert.Equal(name, FreeRdpConnector.FindProgram(program => program == name || program == "wfreerdp"));

    [Fact]
    public void Version_2_is_refused_on_Windows_only()
    {
        var target = new Target { Address = "localhost" };

        Assert.Contains("cannot read a password", FreeRdpConnector.Refusal("2.11.7", target, isWindows: true));
        Assert.Null(FreeRdpConnector.Refusal("2.11.7", target, isWindows: false));
        Assert.Null(FreeRdpConnector.Refusal("3.10.3", target, isWindows: true));
    }
}
