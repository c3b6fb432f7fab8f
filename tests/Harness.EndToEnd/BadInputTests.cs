using System.Net;
using System.Net.Sockets;

namespace Harness.EndToEnd;

public sealed class BadInputTests : ProductTest
{
    private const string Accounts = "accounts={ pattern: 'u{n}', password: { env: VDI_PASSWORD } }";

    [Theory]
    [InlineData("cannot be read", "run", "@missing.yaml")]
    [InlineData("must hold keys with values", "check", "@data.csv")]
    [InlineData("unknown key 'sesions'", "run", "@light.yaml", "--set", "ramp.sesions=1")]
    [InlineData("but only", "run", "@light.yaml", "--set", "target.cpus=1000")]
    [InlineData("does not exist", "analyze", "@missing")]
    [InlineData("has no run.db", "analyze", "@home")]
    [InlineData("is damaged", "analyze", "@damaged")]
    [InlineData("header with a column 'response_ms'", "analyze", "@light.yaml")]
    [InlineData("data.csv:2: 'slow' in column", "analyze", "@data.csv")]
    [InlineData("--threshold-ms must be a number", "analyze", "@data.csv", "--threshold-ms", "1,5")]
    [InlineData("is not replaced", "report", "@data.csv", "--out", "@data.csv")]
    [InlineData("not recognized", "export", "@data.csv", "--format", "pdf")]
    [InlineData("does not exist", "compare", "a=missing")]
    [InlineData("as a fraction", "size", "--capacity", "100", "--users", "5", "--headroom", "20")]
    [InlineData("either a path or --capacity", "size", "--users", "5")]
    [InlineData("with --users", "size", "--capacity", "100")]
    [InlineData("less than one user", "size", "--capacity", "1", "--users", "5")]
    [InlineData("Did you mean 'rdsh'?", "init", "rdhs")]
    [InlineData("An argument is empty", "analyze", "")]
    [InlineData("vdi-harness --help", "frobnicate")]
    public async Task Bad_input_gets_one_message_and_exit_code_2(string expected, params string[] arguments)
    {
        LightScenario();
        Scratch.Write("data.csv", "response_ms,active_sessions\nslow,1\n");
        Scratch.Write("damaged/run.db", new string('x', 5000));
        var failed = await Harness([
                .. arguments.Select(argument => argument.StartsWith('@') ? Scratch[argument[1..]] : argument),
                "--json",
            ])
            .ExitsWith(2);
        Assert.Contains(expected, failed.Errors);
        Assert.Equal(1, failed.Json.At("problems").GetArrayLength());
    }

    [Fact]
    public async Task A_dead_address_fails_before_a_run_is_made()
    {
        Needs("xfreerdp");
        var target = $"target={{ connector: freerdp, address: '127.0.0.1:{FreePort()}' }}";
        Assert.Matches(
            "^Live page: .*\nNothing answers at 127.0.0.1:.*\nThe logs are in .*\n$",
            (await Run(target, Accounts).ExitsWith(3)).Errors
        );
        Assert.False(Directory.Exists(RunFolder));
        Assert.Contains(
            "FAILED target      Nothing answers",
            (await Harness("check", LightScenario(), "--set", target, "--set", Accounts).ExitsWith(3)).Output
        );
    }

    [Fact]
    public async Task A_port_in_use_and_a_URL_that_leads_elsewhere_are_named()
    {
        using var other = new TcpListener(IPAddress.Loopback, 0);
        other.Start();
        Assert.Contains(
            "cannot listen on",
            (await Run($"controller.listen={other.LocalEndpoint}").ExitsWith(3)).Errors
        );
        Assert.Contains(
            "does not lead to this controller",
            (
                await Harness("check", LightScenario(), "--set", $"controller.url=https://127.0.0.1:{FreePort()}")
                    .ExitsWith(3)
            ).Output
        );
    }

    [Fact]
    public async Task What_init_writes_passes_check_and_the_agents_settings_stay_the_same()
    {
        await Harness("init", "local", "--out", Scratch["new/s.yaml"]).ExitsWith(0);
        string[] check =
        [
            "check",
            Scratch["new/s.yaml"],
            "--set",
            $"controller={{ listen: '127.0.0.1:{FreePort()}', agent_settings: '{Scratch["agent.json"]}' }}",
            "--json",
        ];
        Assert.Equal("true", (await Harness(check).ExitsWith(0)).Json.Text("passed"));
        var first = File.ReadAllText(Scratch["agent.json"]);
        await Harness(check).ExitsWith(0);
        Assert.Equal(first, File.ReadAllText(Scratch["agent.json"]));
    }
}
