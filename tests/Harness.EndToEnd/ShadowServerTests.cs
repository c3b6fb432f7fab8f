using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography.X509Certificates;
using Harness.Protocol.Messages;
using SkiaSharp;

namespace Harness.EndToEnd;

/// <summary>FreeRDP's own server checks passwords with NLA, as Windows does. xrdp cannot.</summary>
public sealed class ShadowServerTests : NatsTest
{
    private readonly TcpListener _relay = new(IPAddress.Loopback, 0);
    private int _attempts;

    public override void Dispose()
    {
        _relay.Dispose();
        base.Dispose();
    }

    [Theory]
    [InlineData("xfreerdp")]
    [InlineData("xfreerdp3")]
    [InlineData(null)]
    public async Task A_wrong_password_costs_one_attempt_and_gets_one_message(string? client)
    {
        await Serve(password: "another");
        var run = await RunAgainst(client, "ignore").ExitsWith(3);
        Assert.Equal(["password-rejected"], Findings(run.Json));
        Assert.Equal((1, 1), (run.Json.Number("sessions.launched"), _attempts));
        Assert.Matches(
            "(?s)Its last words:.*ERRCONNECT_",
            File.ReadAllText(Path.Combine(RunFolder, "logs", "clients.log"))
        );
        AssertNoTraceOf(Password, run);
    }

    [Theory]
    [InlineData("xfreerdp")]
    [InlineData("xfreerdp3")]
    [InlineData(null)]
    public async Task An_untrusted_certificate_is_refused_unless_it_is_pinned(string? client)
    {
        await Serve(Password);
        Assert.Contains("target.certificate", (await RunAgainst(client, "null").ExitsWith(3)).Json.Text("answer"));
        Directory.Delete(RunFolder, recursive: true);

        // This server starts no agent, so a logon that works gets as far as waiting for one.
        using var certificate = X509Certificate2.CreateFromPem(
            File.ReadAllText(
                Directory.GetFiles(
                    Scratch["home"],
                    "shadow.crt",
                    new EnumerationOptions { RecurseSubdirectories = true, AttributesToSkip = 0 }
                )[0]
            )
        );
        Assert.Contains(
            "no agent checked in",
            (await RunAgainst(client, AgentSettings.PinOf(certificate)).ExitsWith(3)).Json.Text("answer")
        );
    }

    /// <summary>Without acknowledgements this server falls to two frames a second.</summary>
    [Fact]
    public async Task Frames_keep_coming_through_NLA_because_they_are_acknowledged()
    {
        Needs("gcc");
        await TestProcess.OutputOf(
            "gcc",
            "-o",
            Scratch["painter"],
            Repository.PathOf("tests/benchmarks/parts/painter.c"),
            "-lX11"
        );
        Start([Scratch["painter"], "120", "40", "30"], ("DISPLAY", await Serve(Password)));

        await RunAgainst(null, "ignore", waitFor: "10s").ExitsWith(3);

        Assert.StartsWith("EGFX", Query("SELECT detail FROM events WHERE name = 'client.frames'").Single());
        Assert.InRange(double.Parse(Query("SELECT value FROM events WHERE name = 'client.frames'").Single()), 40, 1000);
    }

    [Fact]
    public async Task The_screen_of_a_failed_logon_comes_through_a_remote_launcher()
    {
        await Task.WhenAll(Serve(Password), Server());
        Launcher([]);

        await RunAgainst(null, "ignore", waitFor: "8s", Launchers("min_count: 1")).ExitsWith(3);

        var file = Assert.Single(Directory.GetFiles(RunFolder, "*.png", SearchOption.AllDirectories));
        using var picture = SKBitmap.Decode(file);
        Assert.Equal((800, 600), (picture.Width, picture.Height));
        // The server's display is black, and what the decoder has not drawn is white.
        Assert.InRange(picture.GetPixel(100, 100).Green, 0, 16);
    }

    [Fact]
    public async Task A_gateway_is_dialled_on_its_own_port_or_the_client_that_would_not_is_refused()
    {
        await Serve(Password);
        string[] through =
        [
            $"target={{ connector: rdp, address: '127.0.0.1:{FreePort()}', gateway: '{_relay.LocalEndpoint}' }}",
            "accounts={ pattern: 'u{n}', password: { env: VDI_PASSWORD } }",
        ];

        await Run(through).ExitsWith(3);
        Assert.NotEqual(0, _attempts);

        Directory.Delete(RunFolder, recursive: true);
        Assert.Contains(
            "ignores the port of target.gateway",
            (await Run([.. through, "target.connector=freerdp", "target.client=[xfreerdp3]"]).ExitsWith(3)).Errors
        );
    }

    /// <param name="client">Null for the library.</param>
    private TestProcess RunAgainst(string? client, string certificate, string waitFor = "1s", params string[] more)
    {
        var connector = client is null ? "rdp" : $"freerdp, client: [{client}]";
        var host = $"address: '{_relay.LocalEndpoint}', certificate: {certificate}";
        return Run([
            $"target={{ connector: {connector}, {host}, resolution: 800x600 }}",
            "accounts={ pattern: 'u{n}', password: { env: VDI_PASSWORD } }",
            $"timeouts.session_start={waitFor}",
            .. more,
        ]);
    }

    /// <returns>The display that it serves.</returns>
    private async Task<string> Serve(string password)
    {
        Needs("Xvfb", "freerdp-shadow-cli3", "winpr-hash", "xfreerdp", "xfreerdp3");
        var display = Start(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"]);
        await Wait.Until(() => display.Output.Length > 0, () => display.Errors);
        var accounts = Scratch.Write(
            "sam",
            await TestProcess.OutputOf("winpr-hash", "-u", "u1", "-p", password, "-f", "sam")
        );
        var port = FreePort();
        var server = Start(
            [
                "freerdp-shadow-cli3",
                "/bind-address:127.0.0.1",
                $"/port:{port}",
                "/sec:nla",
                $"/sam-file:{accounts}",
                "+auth",
            ],
            ("DISPLAY", $":{display.Output.Trim()}"),
            ("XDG_CONFIG_HOME", Scratch["home"])
        );
        string Listeners() => TestProcess.OutputOf("ss", "-Hltn", $"sport = :{port}").Result;
        await Wait.Until(() => Listeners().Length > 0, () => server.Errors);
        Assert.Contains($" 127.0.0.1:{port} ", Listeners());

        _relay.Start();
        _ = Task.Run(async () =>
        {
            while (true)
                _ = Relay(await _relay.AcceptTcpClientAsync(), port);
        });
        return $":{display.Output.Trim()}";
    }

    /// <summary>Counts the connections that say something. The launcher's test of the address says nothing.</summary>
    private async Task Relay(TcpClient client, int port)
    {
        using (client)
        {
            if (await client.Client.ReceiveAsync(new byte[1], SocketFlags.Peek) == 0)
                return;
            Interlocked.Increment(ref _attempts);
            using var server = new TcpClient("127.0.0.1", port);
            await Task.WhenAny(
                client.GetStream().CopyToAsync(server.GetStream()),
                server.GetStream().CopyToAsync(client.GetStream())
            );
        }
    }
}
