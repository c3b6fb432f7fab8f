using System.Text.Json;
using Harness.Analysis.Runs;
using Harness.Monitoring.VSphere;

namespace Harness.EndToEnd;

/// <summary>Real local sessions beside a stand-in ESXi host.</summary>
public sealed class SchedulerTests : ProductTest
{
    private const string Three =
        "configurations={ default: { vsphere: { scheduler: default } }, "
        + "scav1: { vsphere: { scheduler: scav1, vms: [rdsh03] } }, "
        + "scav2: { vsphere: { scheduler: scav2 } } }";

    private readonly StandInEsxi _esxi = new();

    public override void Dispose()
    {
        base.Dispose();
        _esxi.Dispose();
    }

    [Fact]
    public async Task An_experiment_killed_in_mid_switch_resumes_and_restores_what_it_first_found()
    {
        string[] settings =
        [
            Three,
            "repeats=1",
            "vsphere.allow_reboot=true",
            "hooks.verify=[sh, -c, 'echo \"$VSPHERE_PASSWORD\"']",
        ];
        await KillAt("boot scav1", Command("run", settings));

        var run = await Command("run", settings).ExitsWith(0);

        Assert.Equal(
            ["boot systemDefault", "boot scav1", "boot scav1", "boot scav2", "boot systemDefault"],
            _esxi.Changes.Where(change => change.StartsWith("boot", StringComparison.Ordinal))
        );
        AssertRestored();
        Assert.Equal(
            """{"default":"default","scav1":"scav1","scav2":"scav2"}""",
            JsonSerializer.Serialize(run.Json.At("mitigations.ESXi scheduler in effect"))
        );
        var figures = run.Json.At("configurations.1.runs.1.figures");
        Assert.Equal(
            (42.5, 6.25),
            (
                figures.GetProperty("physical.cpu.utilization").GetDouble(),
                figures.GetProperty("vm.cpu.ready").GetDouble()
            )
        );
        Assert.Contains("1 x 4 vCPU with 8 GB, 1 x 2 vCPU", run.Output);
        Assert.DoesNotContain("environment-differs", Findings(run.Json));
        Assert.Contains(
            "does not separate users inside one RDSH VM",
            File.ReadAllText(Path.Combine(RunFolder, "report.html"))
        );
        AssertNoTraceOf(StandInEsxi.Password, run);
    }

    [Theory]
    [InlineData("host", "--restore", "--allow-reboot")]
    [InlineData("restore")]
    public async Task After_a_kill_one_command_restores_the_host(string command, params string[] flags)
    {
        await KillAt("boot scav2", Command("run", "vsphere.scheduler=scav2", "vsphere.allow_reboot=true"));

        await Command(command, flags).ExitsWith(0);

        AssertRestored();
    }

    [Fact]
    public async Task An_outage_is_a_finding_and_the_run_goes_on()
    {
        var run = Command("run", "ramp.hold=8s");
        await run.WaitForMessage(" launched");
        _esxi.IsDown = true;
        await run.WaitForMessage(" hold ");
        _esxi.IsDown = false;

        Assert.Contains("vsphere-outage", Findings((await run.ExitsWith(0)).Json));
        Assert.NotEmpty(
            Query("SELECT 1 FROM events JOIN agents ON agent = id WHERE role = 'physical-host' AND name = 'disk.reads'")
        );
    }

    [Fact]
    public async Task A_wrong_label_starts_no_run_and_a_VM_that_restarts_ends_one()
    {
        Assert.Contains("and not scav1", (await Command("run", "vsphere.scheduler=scav1").ExitsWith(3)).Errors);

        var run = Command("run", "ramp.hold=1h");
        await run.WaitForMessage(" hold ");
        _esxi.Vms[1].Booted = DateTimeOffset.UtcNow;

        Assert.Contains("rdsh02 restarted", (await run.ExitsWith(3)).Json.Text("answer"));
        Assert.Empty(_esxi.Changes);
    }

    [Fact]
    public async Task Host_shows_the_kernels_own_list_of_mitigations()
    {
        const string Folder = "/sys/devices/system/cpu/vulnerabilities";

        var shown = (await Harness("host", "--json").ExitsWith(0)).Json.At("mitigations");

        Assert.Equal(
            (Directory.Exists(Folder) ? Directory.GetFiles(Folder) : [])
                .Order()
                .Select(file => (Path.GetFileName(file), File.ReadAllText(file).Trim())),
            shown.EnumerateObject().Select(each => (each.Name, each.Value.GetString()!))
        );
    }

    [Theory]
    [InlineData("vcenter", "DC0_H0")]
    [InlineData("esxi", "null")]
    public async Task The_client_switches_and_polls_a_host_of_govmomis_simulator(string kind, string host)
    {
        var program = Repository.PathOf("artifacts/test-tools/vcsim");
        Repository.Require(File.Exists(program), "govmomi's simulator (tests/vcsim/build.sh)");
        var simulator = Start([program, kind], ("VSPHERE_PASSWORD", StandInEsxi.Password));
        await simulator.WaitForMessage("listening");
        var words = simulator
            .Errors.Split('\n')
            .First(line => line.StartsWith("listening", StringComparison.Ordinal))
            .Split(' ');
        var vsphere =
            $"vsphere={{ address: '{words[1]}', certificate: '{words[2]}', user: root, "
            + $"password: {{ env: VSPHERE_PASSWORD }}, host: {host}, vms: ['*_VM*'], "
            + $"poll_every: 400ms, timeout: 30s }}";

        var switched = (await Command("host", vsphere, "--scheduler", "default", "--allow-reboot").ExitsWith(0)).Json;
        Assert.Equal(
            ("false", "default", "true"),
            (
                switched.Text("host.options.mitigation"),
                switched.Text("host.effective"),
                switched.Text("host.vms.1.is_on")
            )
        );
        Assert.Equal(
            "true",
            (await Command("host", vsphere, "--restore", "--allow-reboot").ExitsWith(0)).Json.Text(
                "host.options.mitigation"
            )
        );

        await using var session = new VSphereSession(
            new($"https://{words[1]}"),
            "root",
            StandInEsxi.Password,
            words[2]
        );
        var esxi = new EsxiHost(session, host == "null" ? null : host);
        var state = await esxi.ReadAsync(default);
        var counters = new HostCounters(esxi);
        var samples = await counters.PollAsync(
            state.Name,
            state.Vms,
            (await counters.NowAsync(default))!.Value.AddHours(-1),
            default
        );
        Assert.Superset(
            new HashSet<(MachineRole, string)>
            {
                (MachineRole.PhysicalHost, "cpu.usage"),
                (MachineRole.VirtualMachine, "cpu.ready"),
            },
            samples.Select(sample => (sample.Role, sample.Metric)).ToHashSet()
        );
    }

    [Theory]
    [InlineData("INT")]
    [InlineData("KILL")]
    public async Task A_reset_that_is_interrupted_halfway_is_undone_in_govmomis_simulator(string signal)
    {
        using var farm = new SimulatedFarm(Scratch);
        string[] settings =
        [
            $"vsphere={{ {farm.Settings}, vms: ['rdsh*'], reset: revert, snapshot: warm, vcpus: 2, powered_vms: 1 }}",
            "hooks.apply=[sh, -c, 'echo applying; exec sleep 600']",
        ];
        var run = Command("run", settings);
        await run.WaitForMessage("applying");
        Assert.Equal(["revert rdsh01", "on rdsh01 2x16", "off rdsh01", "on rdsh01 2x32"], farm.Changes[2..]);

        await TestProcess.Signal(signal, run.Id);
        await run.ExitsWith(signal == "KILL" ? 137 : 130);
        if (signal == "KILL")
            await Harness("restore", LightScenario()).ExitsWith(0);

        Assert.Equal(["off rdsh01", "on rdsh01 1x32", "on rdsh02 1x32"], farm.Changes[^3..]);
        Assert.All(farm.Changes, change => Assert.Matches("rdsh0[12]", change));
        Assert.Empty(Directory.GetFiles(Scratch["data/vdi-harness"], "*.vms.json", SearchOption.AllDirectories));
    }

    [Fact]
    public async Task Mitigations_that_the_monitor_contradicts_start_no_run()
    {
        var spectre = TestProcess.ReadOrEmpty("/sys/devices/system/cpu/vulnerabilities/spectre_v2");
        var isMitigated = spectre.StartsWith("Mitigation", StringComparison.Ordinal);
        Assert.SkipUnless(
            isMitigated || spectre.StartsWith("Vulnerable", StringComparison.Ordinal),
            "This CPU has no state of Spectre v2."
        );
        var label = isMitigated ? "off" : "on";

        var run = await Run($"mitigations={label}", "hooks.reset=['true']", "experiment={ settle: 0s }").ExitsWith(3);

        Assert.Matches($"mitigations are {label}, but .* has spectre_v2", run.Errors);
        Assert.False(File.Exists(Path.Combine(RunFolder, "run.db")));
    }

    private async Task KillAt(string change, TestProcess run)
    {
        await Wait.Until(() => _esxi.Changes.Contains(change), () => run.Errors);
        await TestProcess.Signal("KILL", run.Id);
        await run.ExitsWith(137);
    }

    private void AssertRestored()
    {
        Assert.Equal(("systemDefault", false, false), (_esxi.Running, _esxi.InMaintenance, _esxi.IsPending));
        Assert.Equal([false, true, false], _esxi.Options.Values);
        Assert.Equal([true, true, false, true], _esxi.Vms.Select(vm => vm.IsOn));
        Assert.Empty(Directory.GetFiles(Scratch["data/vdi-harness/hosts"], "*.json"));
    }

    /// <param name="arguments">Those with an equals sign are overrides.</param>
    private TestProcess Command(string command, params string[] arguments) =>
        Start(
            [
                Path.Combine(AppContext.BaseDirectory, "vdi-harness"),
                command,
                LightScenario(),
                "--json",
                .. command == "run" ? ["--out", RunFolder] : Array.Empty<string>(),
                .. new[] { $"vsphere={{ {_esxi.Settings} }}", "experiment={ settle: 0s, idle_cpu: 1 }" }
                    .Concat(arguments)
                    .SelectMany(argument => argument.Contains('=') ? ["--set", argument] : new[] { argument }),
            ],
            ("VSPHERE_PASSWORD", StandInEsxi.Password)
        );
}
