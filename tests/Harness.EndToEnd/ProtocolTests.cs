using System.Net;
using System.Net.Http.Json;
using System.Text.Json;
using Harness.Protocol.Messages;

namespace Harness.EndToEnd;

/// <summary>The controller waits for user001, and the test takes the agent's part.</summary>
public sealed class ProtocolTests : ProductTest
{
    [Fact]
    public async Task Every_acknowledged_event_survives_kill_9()
    {
        var (run, settings) = await WaitingController();
        using var client = settings.CreateClient(TimeSpan.FromMinutes(1));
        (
            await client.PostAsJsonAsync(
                Wire.CheckInRoute,
                new CheckIn("test", AgentRole.Session, "user001", "host", 0, DateTimeOffset.UtcNow),
                Wire.Default.CheckIn
            )
        ).EnsureSuccessStatusCode();

        var acknowledged = 0L;
        Task? kill = null;
        AgentEvent[] events = [.. Enumerable.Repeat(new AgentEvent(EventKind.Response, 1, Value: 700), 5)];
        await Assert.ThrowsAsync<HttpRequestException>(async () =>
        {
            while (acknowledged < 100_000)
            {
                using var reply = await client.PostAsJsonAsync(
                    Wire.EventsRoute,
                    new EventBatch("test", 1, acknowledged, events),
                    Wire.Default.EventBatch
                );
                acknowledged = (await reply.Content.ReadFromJsonAsync(Wire.Default.Receipt))!.Next;
                kill ??= acknowledged >= 1000 ? TestProcess.Signal("KILL", run.Id) : null;
            }
        });
        await kill!;
        Assert.InRange(
            (await Harness("analyze", RunFolder, "--json").ExitsWith(0)).Json.Number("responses"),
            acknowledged,
            acknowledged + events.Length
        );
    }

    [Fact]
    public async Task A_wrong_key_a_wrong_pin_a_stranger_and_a_bad_request_are_each_turned_away()
    {
        var (run, settings) = await WaitingController();
        async Task<string> AgentSays(AgentSettings given, string user, int code) =>
            (
                await Start([
                        Agent,
                        "--user",
                        user,
                        "--settings",
                        Scratch.Write("given.json", JsonSerializer.Serialize(given, Wire.Default.AgentSettings)),
                    ])
                    .ExitsWith(code)
            ).Errors;

        Assert.Matches(
            "^The controller at .* refused this agent's key.*\n$",
            await AgentSays(settings with { Key = "wrong" }, "user001", 2)
        );
        Assert.Contains(
            "does not match the pin",
            await AgentSays(settings with { Pin = new string('0', 64) }, "user001", 2)
        );
        Assert.Equal("stranger is in no active run.\n", await AgentSays(settings, "stranger", 0));
        Assert.Contains(
            "does not answer",
            await AgentSays(settings with { Address = $"https://127.0.0.1:{FreePort()}" }, "user001", 3)
        );

        using var client = settings.CreateClient(TimeSpan.FromMinutes(1));
        client.DefaultRequestHeaders.ExpectContinue = true;
        Assert.Equal(
            HttpStatusCode.BadRequest,
            (await client.PostAsync(Wire.CheckInRoute, new StringContent("{}"))).StatusCode
        );
        Assert.Equal(
            HttpStatusCode.RequestEntityTooLarge,
            (await client.PostAsync(Wire.EventsRoute, new ByteArrayContent(new byte[5 << 20]))).StatusCode
        );

        await TestProcess.Signal("INT", run.Id);
        var result = (await run.ExitsWith(130)).Json;
        Assert.Equal(0, result.Number("sessions.started"));
        Assert.Contains("wrong-key", Findings(result));
        AssertNoTraceOf(settings.Key, run);
    }

    [Fact]
    public async Task Without_a_monitor_an_agent_that_hangs_up_on_the_certificate_is_still_named()
    {
        var script = Scratch.Write(
            "client.sh",
            $"""
            sed 's/"pin":"./"pin":"x/' "$2" > '{Scratch["stale.json"]}'
            until grep -qs 'left without a request' '{RunFolder}/logs/controller.log'; do
              "$1" --user user001 --settings '{Scratch["stale.json"]}'
            done
            exit 1
            """
        );

        var run = await Run($"target={{ connector: command, client: [sh, '{script}', '{{agent}}', '{{settings}}'] }}")
            .ExitsWith(3);

        Assert.Contains(
            "127.0.0.1 connected and hung up, as an agent does that pins another certificate",
            run.Json.Text("answer")
        );
    }

    [Fact]
    public async Task An_agent_tells_the_controller_of_a_fault_in_its_workload_itself()
    {
        var client =
            $"[env, 'TMPDIR={Scratch["missing"]}', '{{agent}}', --user, '{{user}}', --settings, '{{settings}}']";

        var run = await Run($"target={{ connector: command, client: {client} }}").ExitsWith(3);

        Assert.Matches(@"its agent on .* crashed with \w+Exception", run.Json.Text("answer"));
        Assert.Equal(["blocked"], Query("SELECT ending FROM sessions"));
    }

    private async Task<(TestProcess Run, AgentSettings Settings)> WaitingController()
    {
        var run = Run(
            "target={ connector: command, client: ['true'], detaches: true }",
            $"controller.agent_settings={Scratch["agent.json"]}",
            "timeouts.logoff=1s"
        );
        await run.WaitForMessage("1 of 3 launched");
        return (run, JsonSerializer.Deserialize(File.ReadAllText(Scratch["agent.json"]), Wire.Default.AgentSettings)!);
    }
}
