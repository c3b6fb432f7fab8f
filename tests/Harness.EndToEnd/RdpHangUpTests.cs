using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Harness.EndToEnd;

/// <summary>A host may answer a wrong password by hanging up. A second try would count towards a lockout.</summary>
public sealed class RdpHangUpTests : ProductTest
{
    /// <summary>An X.224 connection confirm that chooses NLA.</summary>
    private static readonly byte[] Confirm = Convert.FromHexString("030000130ED000001234000200080002000000");

    private int _logons;

    [Fact]
    public async Task A_host_that_hangs_up_during_the_logon_is_not_dialled_again()
    {
        using var key = RSA.Create(2048);
        var request = new CertificateRequest("CN=localhost", key, HashAlgorithmName.SHA256, RSASignaturePadding.Pkcs1);
        var now = DateTimeOffset.UtcNow;
        using var certificate = request.CreateSelfSigned(now.AddDays(-1), now.AddDays(1));
        using var host = new TcpListener(IPAddress.Loopback, 0);
        host.Start();
        _ = Task.Run(async () =>
        {
            while (true)
                _ = HangUp(await host.AcceptTcpClientAsync(), certificate);
        });

        var run = Run(
            $"target={{ connector: rdp, address: '{host.LocalEndpoint}', certificate: ignore }}",
            "accounts={ pattern: 'u{n}', password: { env: VDI_PASSWORD } }"
        );

        await run.ExitsWith(3);
        Assert.Equal(run.Json.Number("sessions.launched"), _logons);
        Assert.Contains("TRANSPORT_FAILED", File.ReadAllText(Path.Combine(RunFolder, "logs", "clients.log")));
    }

    private async Task HangUp(TcpClient client, X509Certificate2 certificate)
    {
        using (client)
        {
            var received = new byte[4096];
            var stream = client.GetStream();
            // The launcher's test of the address says nothing.
            if (await stream.ReadAsync(received) == 0)
                return;
            await stream.WriteAsync(Confirm);
            await using var tls = new SslStream(stream);
            await tls.AuthenticateAsServerAsync(certificate);
            if (await tls.ReadAsync(received) > 0)
                Interlocked.Increment(ref _logons);
        }
    }
}
