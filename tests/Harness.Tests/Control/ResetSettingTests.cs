using Harness.Analysis.Runs;
using Harness.Control.Experiments;
using Harness.Control.Scenarios;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class ResetSettingTests : HookedTest
{
    private static readonly string Shipped = Repository.PathOf("scenarios/esxi-scheduler.yaml");

    [Theory]
    [InlineData("reset=null vcpus=2", "vsphere.vcpus needs vsphere.reset")]
    [InlineData("vms=null", "vsphere.reset needs vsphere.vms")]
    [InlineData("reset=revert", "needs vsphere.snapshot")]
    [InlineData("snapshot=gold", "needs vsphere.reset: revert")]
    [InlineData("memory=4097MB", "a multiple of 4MB")]
    [InlineData("vcpus=6 cores_per_socket=4", "must divide the 6 vCPUs")]
    public void Keys_that_do_not_fit_together_are_refused(string keys, string message) =>
        Assert.Contains(
            message,
            Assert
                .Throws<BadInputException>(() =>
                    ScenarioFile.Load(Shipped, [.. keys.Split(' ').Select(key => $"vsphere.{key}")])
                )
                .Message
        );

    [Theory]
    [InlineData("null", null, 3)]
    [InlineData("null", 4, 4)]
    [InlineData("8", 4, 4)]
    [InlineData("2", 4, 2)]
    [InlineData("8", null, 8)]
    public void No_monitor_is_expected_of_a_VM_that_is_kept_off(string sessionHosts, int? powered, int expected)
    {
        var scenario = ScenarioFile.Load(Shipped, [$"experiment.session_hosts={sessionHosts}"]).Scenario;

        Assert.Equal(expected, new Readiness(scenario, monitors: 3, Context) { PoweredVms = powered }.Expected);
    }

    [Fact]
    public void The_scheduler_scenario_has_its_script_as_shipped_and_as_init_writes_it()
    {
        Starters.Write("esxi", Scratch["esxi.yaml"]);

        foreach (var plan in new[] { Shipped, Scratch["esxi.yaml"] }.Select(file => ScenarioFile.Load(file, [])))
        {
            var commands = plan
                .Variants.Select(variant =>
                    HookCommands.Command(variant.Scenario.Hooks.Apply!, variant, plan.Folder, ["a", "b"])
                )
                .ToList();
            Assert.Equal(["off", "on", "on", "on", "on"], commands.Select(command => command[^1]));
            Assert.Equal("a,b", commands[0][^3]);
            Assert.Contains("FeatureSettingsOverride", File.ReadAllText(Path.Combine(plan.Folder, commands[0][^5])));
            Assert.Null(HookRules.UnknownPlaceholders(plan.Variants));
            Assert.Equal(GuestMitigations.Off, plan.Scenario.Setup().Mitigations);
        }
    }

    [Fact]
    public void A_missing_PowerShell_script_and_placeholders_that_cannot_be_filled_show_beforehand()
    {
        var plan = Plan("hooks.restore=[pwsh, -File, gone.ps1, '{guests}', '{mitigations}']");

        Assert.Contains(
            "'gone.ps1' was not found",
            Assert.Throws<BadInputException>(() => HookRules.RequirePrograms(plan)).Message
        );
        Assert.Equal(
            "{guests} needs vsphere.reset. Give each configuration the key mitigations.",
            HookRules.UnknownPlaceholders(plan.Variants)!.Remedy
        );
    }

    [Theory]
    [InlineData("./own.ps1, -File, other.ps1")]
    [InlineData("-Command, Start-Remote, -File, other.ps1")]
    public void A_File_argument_of_a_script_or_command_is_not_taken_for_the_script(string arguments)
    {
        var program = Scratch.Write("pwsh", "#!/bin/sh");
        if (!OperatingSystem.IsWindows())
            File.SetUnixFileMode(program, UnixFileMode.UserRead | UnixFileMode.UserExecute);

        Assert.Equal(1, HookRules.RequirePrograms(Plan($"hooks={{ apply: ['{program}', {arguments}] }}")));
    }

    [Fact]
    public async Task A_record_without_the_keys_of_a_reset_still_restores()
    {
        var plan = Plan();
        var record = ChangeRecord.Begin(plan, Folder, DateTimeOffset.UtcNow);
        record.Add(plan.Variants[0], host: null);
        record.Release();
        var file = Assert.Single(Directory.GetFiles(Records));
        var json = System.Text.Json.Nodes.JsonNode.Parse(File.ReadAllText(file))!.AsObject();
        Assert.True(json.Remove("vms") && json.Remove("guests"));
        File.WriteAllText(file, json.ToJsonString());

        Assert.Empty((await Restoration.RestoreAsync(ScenarioPath, [], default)).Findings);
        Assert.Equal(["restore a"], Hooked);
    }

    [Fact]
    public void The_vCPUs_must_fit_the_scheduler_that_the_run_will_have()
    {
        var host = new HostState
        {
            Name = "esx",
            Cores = 8,
            Threads = 16,
            MemoryMb = 4096,
            HasHyperThreading = true,
        };
        VmGoal[] wide = [new("vm-1", "rdsh01", new(12, CoresPerSocket: 0, 1024), Runs: true)];

        Assert.Empty(ResetRules.OfHardware(host, Scheduler.Scav2, wide));
        Assert.Contains(
            "8 logical CPUs of esx with scav1",
            Assert.Single(ResetRules.OfHardware(host, Scheduler.Scav1, wide))
        );
    }
}
