using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

/// <summary>
/// Three launchers, each in a network namespace, around a fourth that has the lab, the server and the controller.
/// </summary>
[Collection(TestQueues.Lab)]
public sealed class FarmTests : NatsTest, IAsyncDisposable
{
    private readonly Lab _lab = new();

    public FarmTests() => Address = "10.77.0.1";

    public async ValueTask DisposeAsync()
    {
        await _lab.DisposeAsync();
        Dispose();
    }

    [Fact]
    public async Task A_restarted_server_a_cut_a_kill_and_a_wrong_clock_leave_a_truthful_run()
    {
        Needs("ip", "nsenter", "socat", "faketime");
        Repository.Require(Environment.IsPrivilegedProcess, "root, for network namespaces");
        await StartHub();
        var server = await Server();
        var cut = await Join("cut", 2);
        var killed = await Join("killed", 3);
        await Join(
            "early",
            4,
            "env",
            "DONT_FAKE_MONOTONIC=1",
            "FAKETIME_FORCE_MONOTONIC_FIX=0",
            "faketime",
            "-m",
            "-f",
            "+5m"
        );

        var run = StartRamp();
        Task Launched(int sessions) =>
            Wait.Until(() => Query("SELECT 1 FROM sessions").Count >= sessions, () => run.Errors);
        await run.WaitForMessage(" ramp ");
        await Launched(4);
        await TestProcess.Signal("KILL", server.Id);
        await Task.Delay(4000);
        await Server();
        await Launched(9);
        await Shell(EnterHub, "ip link set cut down");
        var outage = Task.Delay(30_000);
        await Launched(11);
        var orphans = killed.Children();
        await TestProcess.Signal("KILL", killed.Id);
        await outage;
        await Shell(EnterHub, "ip link set cut up");
        var result = (await run.ExitsWith(0)).Json;

        Assert.Equal(("false", 24), (result.Text("capacity.reached"), result.Number("sessions.launched")));
        Assert.Superset(
            new HashSet<string> { "launcher-out-of-reach", "launcher-failed" },
            Findings(result).ToHashSet()
        );
        Assert.Equal(["logged-off"], Query("SELECT DISTINCT ending FROM sessions WHERE launcher = 'early'"));
        Assert.Contains("disconnected", Query("SELECT ending FROM sessions WHERE launcher = 'killed'"));
        Assert.Empty(
            Query("SELECT ending FROM sessions WHERE launcher = 'killed'").Except(["disconnected", "launcher-failed"])
        );
        Assert.Empty(Query("SELECT ending FROM sessions").Except(["logged-off", "disconnected", "launcher-failed"]));
        Assert.NotEmpty(
            Query("SELECT 1 FROM sessions WHERE launcher = 'cut' AND number > 16 AND ending = 'logged-off'")
        );
        Assert.InRange(result.Number("launchers.0.out_of_reach_ms"), 30_000, 80_000);

        // The wrong clock is seen, and is in no time of the run.
        Assert.InRange(
            double.Parse(Query("SELECT max(clock_offset_ms) FROM agents WHERE machine = 'early'")[0]),
            290_000,
            310_000
        );
        Assert.Empty(Query("SELECT 1 FROM events WHERE at_ms NOT BETWEEN 0 AND 250000"));

        AssertTheHostSawEachLogonOnce();
        await Wait.Until(
            () => !orphans.Concat(cut.Children()).Any(TestProcess.IsAlive),
            () => "A worker or a monitor is left."
        );
        await Lab.NoSessionIsLeft();
    }

    private static string[] Inside(int holder) => ["nsenter", $"--net=/proc/{holder}/ns/net"];

    private static Task<string> Shell(string[] where, string script) =>
        TestProcess.OutputOf([.. where, "sh", "-ec", script]);

    private async Task StartHub()
    {
        EnterHub = Inside(await Namespace());
        await Shell(
            EnterHub,
            "ip link set lo up; ip link add farm type bridge; "
                + $"ip address add {Address}/24 dev farm; ip link set farm up"
        );
        await _lab.Up(EnterHub);
        Start([
            .. EnterHub,
            "socat",
            $"TCP-LISTEN:3389,bind={Address},fork,reuseaddr,nodelay",
            "TCP:127.0.0.1:33891,nodelay",
        ]);
    }

    private TestProcess StartRamp()
    {
        string[] settings =
        [
            Launchers("min_count: 3, patience: 40s"),
            $"target.address={Address}",
            $"controller.listen={Address}:7443",
            "baseline.probes=3",
            "limits.threshold={ absolute: 1m }",
            "workload={ steps: [think: 1s] }",
            "ramp={ sessions: 24, over: 72s, hold: 5s }",
        ];
        return Start([
            .. EnterHub,
            Cli,
            "run",
            Lab.Scenario,
            "--out",
            RunFolder,
            "--json",
            .. settings.SelectMany(setting => new[] { "--set", setting }),
        ]);
    }

    private void AssertTheHostSawEachLogonOnce()
    {
        var logons = Regex
            .Matches(
                File.ReadAllText("/var/lib/vdi-harness-lab/log/sesman.log"),
                @"\+\+ (?:created|reconnected) session.*username (\w+)"
            )
            .Select(logon => logon.Groups[1].Value)
            .ToList();
        Assert.Distinct(logons);
        Assert.Superset(
            Query("SELECT user FROM sessions WHERE started_ms IS NOT NULL").ToHashSet(),
            logons.ToHashSet()
        );
    }

    /// <returns>The process that holds it. It is gone with the last process in it.</returns>
    private async Task<int> Namespace()
    {
        var holder = Start(["unshare", "--net", "sh", "-c", "echo apart >&2; exec sleep 900"]);
        await holder.WaitForMessage("apart");
        return holder.Id;
    }

    private async Task<TestProcess> Join(string name, int number, params string[] before)
    {
        var holder = await Namespace();
        await Shell(
            EnterHub,
            $"ip link add {name} type veth peer name eth0 netns {holder}; ip link set {name} master farm up"
        );
        await Shell(
            Inside(holder),
            $"ip link set lo up; ip address add 10.77.0.{number}/24 dev eth0; ip link set eth0 up"
        );
        var launcher = Launcher([.. Inside(holder), .. before], "--name", name, "--allow", Lab.Scenario);
        await launcher.WaitForMessage("is ready");
        return launcher;
    }
}
