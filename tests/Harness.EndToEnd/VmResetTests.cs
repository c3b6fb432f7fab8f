using Harness.Control.Checking;
using Harness.Control.Esxi;
using Harness.Control.Experiments;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.EndToEnd;

/// <summary>
/// Against govmomi's simulator. The hooks write into its list of changes, so that list shows the order.
/// </summary>
public sealed class VmResetTests : IDisposable
{
    private const string AtFirst =
        "bare off 1x32, hung on 1x32, own on 1x32, payroll on 1x32, rdsh01 on 1x32, rdsh02 on 1x32, rdsh03 off 1x32";
    private const string Hooks =
        "hooks={ apply: [sh, hook.sh, apply, '{guests}'], restore: [sh, hook.sh, restore, '{guests}'] }";
    private const string Restart = "vms: ['rdsh*'], reset: restart";
    private const string Revert = "vms: ['rdsh*'], reset: revert";

    private readonly Scratch _scratch = new();
    private SimulatedFarm? _farm;
    private int _seen;

    private SimulatedFarm Farm => _farm ??= new(_scratch);

    private Restoration Restoration => new(_ => { }, TimeProvider.System) { RecordFolder = _scratch["applied"] };

    public void Dispose()
    {
        _farm?.Dispose();
        _scratch.Dispose();
    }

    [Fact]
    public async Task Each_configuration_gets_its_own_VMs_from_cold_and_the_restore_puts_all_back()
    {
        var plan = Plan(
            Restart,
            "configurations={ big: { vsphere: { vcpus: 2, cores_per_socket: 2, memory: 64MB, powered_vms: 1 } }, all: }"
        );
        await using var hypervisors = Hypervisors(plan);
        var host = hypervisors.Of(plan.Scenario)!.Host;
        var booted = (await host.ReadAsync(default)).Booted;
        var preparer = await OpenAsync(plan, hypervisors);

        await preparer.PrepareAsync(plan.Variants[0], 0, default);
        Assert.Equal("off rdsh01, off rdsh02, on rdsh01 2x64", NewChanges());
        await preparer.PrepareAsync(plan.Variants[1], 0, default);
        Assert.Equal("off rdsh01, on rdsh01 1x32, on rdsh02 1x32, on rdsh03 1x32", NewChanges());

        Assert.Null(await preparer.RestoreAsync(default));
        await AssertRestoredAsync(plan);
        Assert.Equal(booted, (await host.ReadAsync(default)).Booted);
    }

    [Fact]
    public async Task The_guests_restart_after_the_apply_and_restore_hooks_which_reach_every_guest_that_ran()
    {
        var plan = Plan("vms: [rdsh03], reset: restart", Hooks, "configurations={ a: , b: }");
        await using var hypervisors = Hypervisors(plan);
        var preparer = await OpenAsync(plan, hypervisors);

        await preparer.PrepareAsync(plan.Variants[0], 0, default);
        Assert.Equal("on rdsh03 1x32, apply rdsh03.lab.example, off rdsh03, on rdsh03 1x32", NewChanges());
        await preparer.PrepareAsync(plan.Variants[1], 0, default);
        Assert.Equal("apply rdsh03.lab.example, off rdsh03, on rdsh03 1x32", NewChanges());
        await preparer.PrepareAsync(plan.Variants[1], 0, default);
        Assert.Equal("off rdsh03, on rdsh03 1x32", NewChanges());

        Assert.Null(await preparer.RestoreAsync(default));
        Assert.Equal("off rdsh03, on rdsh03 1x32, restore rdsh03.lab.example, off rdsh03", NewChanges());
    }

    [Fact]
    public async Task A_revert_comes_before_the_hardware_and_the_apply_hook_in_every_run()
    {
        var plan = Plan("vms: [rdsh01], reset: revert, snapshot: 'cold 100%', memory: 64MB", Hooks);
        await using var hypervisors = Hypervisors(plan);
        var preparer = await OpenAsync(plan, hypervisors);

        for (var run = 0; run < 2; run++)
        {
            await preparer.PrepareAsync(plan.Variants[0], 0, default);
            Assert.Equal(
                "off rdsh01, revert rdsh01, on rdsh01 1x64, apply rdsh01.lab.example, off rdsh01, on rdsh01 1x64",
                NewChanges()
            );
        }

        Assert.Null(await preparer.RestoreAsync(default));
        await AssertRestoredAsync(plan);
    }

    [Fact]
    public async Task With_a_switch_the_test_VMs_start_once_and_with_their_new_hardware()
    {
        var plan = Plan(
            $"{Restart}, scheduler: default, allow_reboot: true, vcpus: 2, powered_vms: 1, "
                + "other_vms: [payroll, hung, own]"
        );
        await using var hypervisors = Hypervisors(plan);
        await ShutDownAsync(hypervisors.Of(plan.Scenario)!.Host, "own");
        var before = await StateAsync(plan);
        var preparer = await OpenAsync(plan, hypervisors);

        await preparer.PrepareAsync(plan.Variants[0], 0, default);
        Assert.Equal(["off rdsh01", "off rdsh02", "on rdsh01 2x32"], Farm.Changes.Where(line => line.Contains("rdsh")));

        Assert.Null(await preparer.RestoreAsync(default));
        Assert.Equal(before, await StateAsync(plan));
        Assert.True((await hypervisors.Of(plan.Scenario)!.Host.ReadAsync(default)).Options.Mitigation);
    }

    [Fact]
    public async Task Wherever_a_reset_is_cut_short_restore_puts_the_VMs_back()
    {
        var plan = Plan("vms: [rdsh01, rdsh02], reset: revert, snapshot: warm, memory: 64MB, powered_vms: 1");
        string[] steps = ["shutting down rdsh02", "reverting", "powering on", "giving"];
        foreach (var step in steps)
        {
            await KillAtAsync(plan, step);
            Assert.Contains("still set up", Assert.Single(Restoration.Warnings([plan.File], false)).Message);

            Assert.Empty((await Restoration.RestoreAsync(plan.File, [], default)).Findings);
            await AssertRestoredAsync(plan);
        }
    }

    [Fact]
    public async Task A_resumed_experiment_on_a_lone_ESXi_host_restores_what_the_killed_one_first_found()
    {
        _farm = new(_scratch, "esxi");
        var plan = Plan($"{Restart}, vcpus: 2, powered_vms: 1");
        await KillAtAsync(plan, "powering on");

        await using var hypervisors = Hypervisors(plan);
        await Preflight.RequireAsync(plan, hypervisors, default);
        var preparer = await OpenAsync(plan, hypervisors);
        await preparer.PrepareAsync(plan.Variants[0], 0, default);

        Assert.Null(await preparer.RestoreAsync(default));
        await AssertRestoredAsync(plan);
    }

    [Fact]
    public async Task VMs_that_a_killed_run_left_are_taken_over_by_no_other_scenario_or_list()
    {
        var killed = Plan($"{Restart}, vcpus: 2");
        await KillAtAsync(killed, "powering on");

        Plan[] others = [killed with { Invocation = [_scratch["other.yaml"]] }, Plan("vms: [rdsh01], reset: restart")];
        foreach (var other in others)
        {
            await using var hypervisors = Hypervisors(other);
            var check = Assert.Single(await ResetChecks.RunAsync(other, hypervisors, default));
            Assert.False(check.Passed);
            Assert.Contains($"`vdi-harness restore \"{killed.File}\"`", check.Detail);
        }
    }

    [Fact]
    public async Task A_restore_hook_that_failed_gets_its_guests_and_their_restart_at_the_next_try()
    {
        var plan = Plan("vms: [rdsh03], reset: restart", Hooks);
        _scratch.Write("fail-restore", "");
        await using (var hypervisors = Hypervisors(plan))
        {
            var preparer = await OpenAsync(plan, hypervisors);
            await preparer.PrepareAsync(plan.Variants[0], 0, default);
            Assert.NotNull(await preparer.RestoreAsync(default));
        }
        Assert.Equal(AtFirst, await StateAsync(plan));
        NewChanges();

        File.Delete(_scratch["fail-restore"]);
        Assert.Empty((await Restoration.RestoreAsync(plan.File, [], default)).Findings);

        Assert.Equal("on rdsh03 1x32, restore rdsh03.lab.example, off rdsh03", NewChanges());
        await AssertRestoredAsync(plan);
    }

    [Fact]
    public async Task A_restore_hook_whose_guests_cannot_be_found_out_is_kept_for_the_next_try()
    {
        var plan = Plan("vms: [rdsh03], reset: restart", "hooks.restore=[sh, hook.sh, restore, '{guests}']");
        await using (var hypervisors = Hypervisors(plan))
        {
            var preparer = await OpenAsync(plan, hypervisors);
            await preparer.PrepareAsync(plan.Variants[0], 0, default);
            var stateFile = hypervisors.Of(plan.Scenario)!.Vms.StateFile;
            var original = File.ReadAllText(stateFile);
            File.WriteAllText(stateFile, "{");

            Assert.Contains("The restore hook was not run", (await preparer.RestoreAsync(default))!.Message);
            File.WriteAllText(stateFile, original);
        }

        Assert.Empty((await Restoration.RestoreAsync(plan.File, [], default)).Findings);
        Assert.Contains("restore rdsh03.lab.example", Farm.Changes);
        await AssertRestoredAsync(plan);
    }

    [Fact]
    public async Task What_cannot_work_is_refused_before_any_change()
    {
        (string Keys, string Message)[] cases =
        [
            (
                $"{Revert}, snapshot: gold",
                "rdsh01, rdsh02, rdsh03: it has no snapshot 'gold', only 'twin', 'cold 100%', 'warm'"
            ),
            ($"{Revert}, snapshot: twin", "it has 2 snapshots named 'twin'. Rename"),
            ("vms: [bare], reset: restart", "bare: it has no VMware Tools"),
            ("vms: [hung], reset: restart", "hung: its VMware Tools do not run"),
            ("vms: [own], reset: restart", "own: it runs this controller"),
            ("vms: [rdsh01, rdsh9], reset: restart", "There is no VM 'rdsh9'"),
            ($"{Restart}, vcpus: 3", "3 vCPUs are more than the 2 logical CPUs"),
            ($"{Restart}, cores_per_socket: 2", "do not divide into sockets of 2 cores"),
            ($"{Restart}, memory: 64GB", "Lower vsphere.memory"),
            ($"{Restart}, powered_vms: 4", "names only 3 VMs"),
        ];
        foreach (var (keys, message) in cases)
        {
            var plan = Plan(keys);
            await using var hypervisors = Hypervisors(plan);
            var check = Assert.Single(await ResetChecks.RunAsync(plan, hypervisors, default));
            Assert.False(check.Passed);
            Assert.Contains(message, check.Detail);
        }

        await Assert.ThrowsAsync<RunFailedException>(() =>
            SingleRun.RunAsync(Plan($"{Restart}, vcpus: 3"), _scratch["run"], Context())
        );
        var unlike = Plan(Restart, "configurations={ a: , b: { vsphere: { reset: null } } }");
        await Assert.ThrowsAsync<BadInputException>(() => Experiment.RunAsync(unlike, _scratch["run"], Context()));
        Assert.Empty(Farm.Changes);
    }

    [Fact]
    public async Task Check_lists_each_change_and_warns_of_a_revert()
    {
        var plan = Plan(
            $"{Revert}, snapshot: 'cold 100%'",
            Hooks,
            "configurations={ a: , b: { vsphere: { vcpus: 2, powered_vms: 2 } } }"
        );

        var checks = await Preflight.RunAsync(plan, logOn: false, default);

        var lines = checks.Where(check => check.Name == "vms").Select(check => check.Detail).ToList();
        Assert.All(checks, check => Assert.True(check.Passed, check.Detail));
        Assert.Equal(
            [
                "before each run of a: revert rdsh01, rdsh02, rdsh03 to 'cold 100%'; "
                    + "keep them at 1 vCPU and 32 MB, whatever the snapshot has",
                "before each run of b: revert rdsh01, rdsh02 to 'cold 100%'; "
                    + "give them 2 vCPUs and 32 MB (now 1 vCPU and 32 MB); keep rdsh03 off",
            ],
            lines[..2]
        );
        Assert.Contains("DISCARDS", lines[2]);
        Assert.Contains("runs after each revert", lines[3]);
        Assert.Empty(Farm.Changes);
    }

    [Fact]
    public async Task A_VM_that_fails_is_named_with_its_remedy_and_the_others_take_their_step()
    {
        var plan = Plan(Restart);
        await using var hypervisors = Hypervisors(plan);
        var host = hypervisors.Of(plan.Scenario)!.Host;
        var lists = new VmLists(["hung", "rdsh01"], []);
        var goals = (await host.ReadTestVmsAsync(lists, default)).Select(vm => new VmGoal(
            vm.Id,
            vm.Name,
            vm.Hardware,
            false
        ));
        var steps = new VmSteps(host, lists, TimeSpan.Zero, TimeSpan.Zero, _ => { }, TimeProvider.System);

        var failure = await Assert.ThrowsAsync<RunFailedException>(() =>
            steps.StopAsync(goals.Prepend(new("vm-0", "moved", new(1, 1, 32), false)), default)
        );

        Assert.Contains("moved did not shut down. It has left this host", failure.Message);
        Assert.Matches(
            @"hung did not shut down within .* Its VMware Tools do not run\. Look at its console",
            failure.Message
        );
        Assert.Equal("off rdsh01", NewChanges());
    }

    [Fact]
    public async Task A_VM_that_goes_off_after_its_reset_starts_no_run()
    {
        var plan = Plan(Restart);
        await using var hypervisors = Hypervisors(plan);
        var hypervisor = hypervisors.Of(plan.Scenario)!;
        var layout = await hypervisor.Vms.PlanAsync(plan.Scenario.Vsphere!, default);

        var failure = await Assert.ThrowsAsync<RunFailedException>(() =>
            hypervisor.Vms.RequireInEffectAsync(layout, default)
        );

        Assert.Contains("rdsh03 is off", failure.Message);
    }

    private static RunContext Context(Action<string>? say = null) =>
        new(TimeProvider.System, default, say ?? (_ => { }), _ => throw new InvalidOperationException(), (_, _) => { });

    private static PlanHypervisors Hypervisors(Plan plan) => new(plan, _ => { }, TimeProvider.System);

    private static async Task ShutDownAsync(EsxiHost host, string name)
    {
        var vm = (await host.ReadAsync(default)).Vms.Single(vm => vm.Name == name);
        await host.Session.CallAsync("ShutdownGuest", new("VirtualMachine", vm.Id), [], default);
    }

    private static async Task<string> StateAsync(Plan plan)
    {
        await using var hypervisors = Hypervisors(plan);
        var vms = await hypervisors.Of(plan.Scenario)!.Host.ReadTestVmsAsync(new(["*"], []), default);
        Assert.All(vms, vm => Assert.False(vm.IsSuspended || vm.Hardware.CoresPerSocket != 1, vm.Name));
        return string.Join(
            ", ",
            vms.Select(vm => $"{vm.Name} {(vm.IsOn ? "on" : "off")} {vm.Hardware.Vcpus}x{vm.Hardware.MemoryMb}")
        );
    }

    private Task<HostPreparer> OpenAsync(Plan plan, PlanHypervisors hypervisors) =>
        HostPreparer.OpenAsync(plan, _scratch["run"], experiment: null, hypervisors, Context());

    /// <summary>Stops a reset as it announces a step, and leaves what a killed controller does.</summary>
    private async Task KillAtAsync(Plan plan, string step)
    {
        using var kill = new CancellationTokenSource();
        void Hear(string line)
        {
            if (line.Contains(step))
                kill.Cancel();
        }

        await using var hypervisors = new PlanHypervisors(plan, Hear, TimeProvider.System);
        var preparer = await OpenAsync(plan, hypervisors);
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() =>
            preparer.PrepareAsync(plan.Variants[0], 0, kill.Token)
        );
        Assert.Single(ChangeRecord.ReadAll(_scratch["applied"])).Release();
    }

    private async Task AssertRestoredAsync(Plan plan)
    {
        Assert.Equal(AtFirst, await StateAsync(plan));
        Assert.All(Farm.Changes, change => Assert.Contains("rdsh", change));
        Assert.Empty(Directory.GetFiles(_scratch["identity/hosts"], "*.json"));
        Assert.Empty(Directory.GetFiles(_scratch["applied"]));
    }

    private string NewChanges()
    {
        var changes = Farm.Changes[_seen..];
        _seen += changes.Length;
        return string.Join(", ", changes);
    }

    private Plan Plan(string vsphere, params string[] overrides)
    {
        _scratch.Write("hook.sh", "echo \"$1 $2\" >>changes.log; [ ! -e \"fail-$1\" ]");
        var file = _scratch.Write(
            "reset.yaml",
            $$"""
            target: { connector: local }
            controller: { listen: '127.0.0.1:0', identity: identity }
            workload: { steps: [think: 1s] }
            ramp: { sessions: 1, over: 1s }
            experiment: { session_hosts: 0, settle: 0s, idle_cpu: 1 }
            vsphere: { {{Farm.Settings}}, {{vsphere}} }
            """
        );
        return ScenarioFile.Load(file, overrides) with { RecordFolder = _scratch["applied"] };
    }
}
