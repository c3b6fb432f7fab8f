using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

/// <summary>A real nats-server, with the settings that the manual gives.</summary>
public abstract class NatsTest : ProductTest
{
    protected const string ServerPassword = "Pw0fTheServer";

    protected string Address { get; init; } = "127.0.0.1";

    /// <summary>Goes before each command of the server's and the controller's.</summary>
    protected string[] EnterHub { get; set; } = [];

    protected int Port { get; } = FreePort();

    internal async Task<TestProcess> Server()
    {
        Needs("nats-server", "openssl");
        if (!File.Exists(Scratch["nats.conf"]))
        {
            Scratch.Write(
                "nats.conf",
                Regex
                    .Match(
                        File.ReadAllText(Repository.PathOf("docs/launchers.md")),
                        "```nginx\n(.*?)```",
                        RegexOptions.Singleline
                    )
                    .Groups[1]
                    .Value
            );
            Scratch.Write("nats.password", ServerPassword);
            await TestProcess.OutputOf(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-keyout",
                Scratch["nats.key"],
                "-out",
                Scratch["nats.crt"],
                "-subj",
                "/CN=nats",
                "-addext",
                $"subjectAltName=IP:{Address}"
            );
        }
        var server = Start(
            [
                .. EnterHub,
                "env",
                "-C",
                Scratch.Root,
                "nats-server",
                "-c",
                "nats.conf",
                "--addr",
                Address,
                "--port",
                $"{Port}",
                "--trace",
            ],
            ("NATS_CONTROLLER_PASSWORD", ServerPassword),
            ("NATS_LAUNCHER_PASSWORD", ServerPassword)
        );
        await server.WaitForMessage("Server is ready");
        return server;
    }

    internal TestProcess Launcher(string[] before, params string[] arguments) =>
        Start([
            .. before,
            Cli,
            "launcher",
            "--server",
            $"tls://{Address}:{Port}",
            "--ca",
            Scratch["nats.crt"],
            "--user",
            "launcher",
            "--password-file",
            Scratch["nats.password"],
            .. arguments,
        ]);

    protected string Launchers(string more) =>
        $"launchers={{ server: 'tls://{Address}:{Port}', ca: '{Scratch["nats.crt"]}', user: controller, "
        + $"password: {{ file: '{Scratch["nats.password"]}' }}, {more} }}";
}
