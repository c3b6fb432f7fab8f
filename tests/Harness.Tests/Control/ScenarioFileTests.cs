using CsCheck;
using Harness.Control.Scenarios;
using Harness.Control.Yaml;
using Harness.Launching;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class ScenarioFileTests : IDisposable
{
    private const string Valid = """
        target: { connector: local }
        ramp: { sessions: 250, over: 48m }
        workload:
          steps:
            - think: 5s
            - compute: 10

        """;

    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Fact]
    public void An_unknown_key_is_shown_with_its_line_and_the_nearest_name() =>
        Assert.Equal(
            $"""
            {_scratch["s.yaml"]}:2:9: unknown key 'sesions' in ramp. Did you mean 'sessions'?
              2 | ramp: {"{"} sesions: 250, over: 48m {"}"}
                |         ^
            """,
            Assert.Single(Problems(Valid.Replace("sessions", "sesions")))
        );

    [Fact]
    public void Every_mistake_is_reported_at_once_in_both_files()
    {
        _scratch.Write("w.yaml", "steps:\n  - think: 5\n  - read: nothing.txt\n");
        var problems = Problems(
            "target: { connector: locl }\nramp: { sessions: 0 }\nworkload: w.yaml\nlimits: { threshold: { factor: 2, margin: 1s } }\n"
        );
        string[] expected =
        [
            $"s.yaml:1:22: target.connector must be one of {string.Join(", ", Scalars.Choices(typeof(ConnectorKind)))}. Did you mean 'local'?",
            "s.yaml:2:7: ramp.over is missing",
            "s.yaml:2:19: ramp.sessions must be from 1 to 50000",
            "s.yaml:4:22: limits.threshold takes only one",
            "w.yaml:2:12: workload.steps.1.think.min must be a time with its unit",
            "w.yaml:3:5: no earlier step writes 'nothing.txt'",
        ];
        Assert.Equal(expected.Length, problems.Count);
        Assert.All(expected.Zip(problems), pair => Assert.Contains(pair.First, pair.Second));
    }

    [Theory]
    [InlineData("ramp.sesions=3", "--set ramp.sesions: unknown key 'sesions' in ramp. Did you mean 'sessions'?")]
    [InlineData("ramp.sessions", "write it as KEY=VALUE")]
    [InlineData("ramp.over=99999999999999999999h", "ramp.over must be from 0s to 604800s")]
    [InlineData("probe.scale=0,5", "probe.scale must be a number such as 1.5")]
    [InlineData("workload=missing.yaml", "missing.yaml cannot be read")]
    [InlineData("workload.steps.1={ compute: 1 }", "needs a think step")]
    [InlineData(
        "workload.steps.2.think=1s",
        "a step does exactly one of: think, run, write, read, copy, compress, compute, memory"
    )]
    [InlineData("workload.steps.2={ memory: 5 }", "must be a size such as 512KB")]
    [InlineData("workload.steps.2={ run: notepad x.txt }", "must be a list")]
    [InlineData("target.certificate=ignore", "does not apply to the local connector")]
    [InlineData("target={ connector: freerdp, address: localhost }", "this target needs accounts")]
    [InlineData("target={ connector: command, client: [x, '{usr}'] }", "unknown placeholder {usr}")]
    [InlineData("target={ connector: command, client: [x, '{password}'] }", "would show the password")]
    [InlineData("target={ connector: command, client: [x, {user}] }", "Put quotes around")]
    [InlineData(
        "target={ connector: command, client: [x], address: rdsh01.lab.example }",
        "could not reach the controller, which listens on 127.0.0.1:7443"
    )]
    [InlineData("controller.listen=7443", "must be an IP address with a port")]
    [InlineData("accounts.pattern=vdi", "needs {n}")]
    [InlineData("limits.silent_after=10s", "at least three times controller.heartbeat")]
    public void A_mistake_in_an_override_is_reported_once(string setting, string expected) =>
        Assert.Contains(expected, Assert.Single(Problems(Valid, setting)));

    [Theory]
    [InlineData(null)]
    [InlineData("https://localhost:7443")]
    public void A_remote_target_needs_a_name_for_the_controller(string? url) =>
        Assert.Contains(
            "Set controller.url",
            Assert.Single(
                Problems(
                    Valid,
                    "target={ connector: command, client: [x], address: rdsh01.lab.example }",
                    "controller.listen=0.0.0.0:7443",
                    $"controller.url={url}"
                )
            )
        );

    [Fact]
    public void Overrides_reach_into_lists_and_into_the_workload_file()
    {
        var scenario = ScenarioFile
            .Load(
                Repository.PathOf("scenarios/quickstart.yaml"),
                [
                    "ramp.over=1h30m",
                    "workload.steps.4.compute=7",
                    "target.cpus=null",
                    "ramp.stop_early=No",
                    "workload.steps.1.memory=1.5 mb",
                ]
            )
            .Scenario;
        Assert.Equal(
            (TimeSpan.FromMinutes(90), 7, null, false, 1_572_864),
            (
                scenario.Ramp.Over,
                scenario.Workload.Steps[3].Compute!.Rounds,
                scenario.Target.Cpus,
                scenario.Ramp.StopEarly,
                scenario.Workload.Steps[0].Memory!.Size
            )
        );
    }

    [Theory]
    [InlineData("accounts: { pattern: 'u{n}', password: hunter2 }")]
    [InlineData("accounts: { pattern: 'u{n}', pasword: hunter2 }")]
    [InlineData("accounts:\n  password:\n    value: hunter2")]
    [InlineData("accounts: { password: { hunter2 } }")]
    [InlineData("accounts: { password: *hunter2 }")]
    public void A_password_typed_into_the_scenario_is_refused_and_not_repeated(string accounts) =>
        Assert.DoesNotContain("hunter2", string.Concat(Problems(Valid + accounts)));

    [Theory]
    [InlineData("ramp: { sessions: 1 }", "'ramp' is given twice")]
    [InlineData("name: [a", "not valid YAML")]
    [InlineData("probe:\n\tscale: 1", ":8:1: this is not valid YAML")]
    [InlineData("---\nname: b", "a second document")]
    public void Broken_YAML_is_named(string more, string expected) =>
        Assert.Contains(expected, Problems(Valid + more)[0]);

    [Fact]
    public void An_alias_bomb_and_deep_nesting_are_refused()
    {
        var bomb = Enumerable
            .Range(1, 30)
            .Select(i => $"a{i}: &a{i} [{string.Join(", ", Enumerable.Repeat($"*a{i - 1}", 9))}]\n");
        Assert.Contains("limit", Assert.Single(Problems("a0: &a0 x\n" + string.Concat(bomb))));
        Assert.Contains("limit", Assert.Single(Problems(new string('[', 500) + new string(']', 500))));
    }

    [Fact]
    public void A_damaged_scenario_loads_or_is_refused_and_never_crashes()
    {
        var text = File.ReadAllText(Repository.PathOf("scenarios/command.yaml"))
            .Replace("workload: workloads/office.yaml", Valid[Valid.IndexOf("workload", StringComparison.Ordinal)..]);
        text = string.Join('\n', text.Split('\n').Where(line => !line.TrimStart().StartsWith('#')));
        var damaged = Gen.Select(
            Gen.Int[0, text.Length - 9],
            Gen.Int[0, 8],
            Gen.String[Gen.Char["{}[]:,-&*!|>'\"#?% \n\t0a~"], 0, 3],
            (at, removed, inserted) => text.Remove(at, removed).Insert(at, inserted)
        );
        void Load(string yaml) => ScenarioFile.Load(_scratch.Write("s.yaml", yaml), []);

        var loaded = damaged.Draw(500).Count(yaml => Damage.IsRead(yaml, Load));

        Assert.InRange(loaded, 40, 400);
    }

    private IReadOnlyList<string> Problems(string yaml, params string[] overrides) =>
        Assert.Throws<BadInputException>(() => ScenarioFile.Load(_scratch.Write("s.yaml", yaml), overrides)).Problems;
}
