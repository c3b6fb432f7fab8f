using System.Diagnostics;
using Harness.Cli;
using Harness.Control.Esxi;
using Harness.Control.Experiments;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class RestoreTests : HookedTest
{
    [Fact]
    public async Task A_fault_in_an_experiment_restores_the_hosts_though_nothing_can_be_printed()
    {
        var context = Context with { Say = _ => throw new IOException("Input/output error") };

        var errors = await Experiment.RunAsync(Plan(), Folder, context);

        Assert.Equal("controller-failed", Assert.Single(errors).Id);
        Assert.Equal(["apply a", "restore a"], Hooked);
        Assert.Empty(Journal.Read(Folder).Applied);
        Assert.Empty(Directory.GetFiles(Records));
    }

    [Fact]
    public async Task Each_restore_hook_is_tried_and_only_the_one_that_failed_is_left_for_restore()
    {
        var plan = Plan("configurations.b.hooks.restore=[sh, hook.sh, undo, b]");
        Scratch.Write("fail-undo", "");
        await using var hypervisors = new PlanHypervisors(plan, _ => { }, TimeProvider.System);
        var record = ChangeRecord.Begin(plan, Folder, DateTimeOffset.UtcNow);
        foreach (var variant in plan.Variants)
            record.Add(variant, host: null);

        var finding = await new Restorer(record, hypervisors, new(_ => { })).RestoreAsync(default);

        Assert.Equal(["undo b", "restore a"], Hooked);
        Assert.Contains($"vdi-harness restore \"{ScenarioPath}\"", finding!.Remedy);
        Assert.Single((await Restoration.RestoreAsync(ScenarioPath, [], default)).Findings);
        File.Delete(Scratch["fail-undo"]);
        Assert.Empty((await Restoration.RestoreAsync(ScenarioPath, [], default)).Findings);
        Assert.Equal(["undo b", "undo b"], Hooked[2..]);
        Assert.Empty(Restoration.Warnings([ScenarioPath], ofAnyScenario: true));
    }

    [Fact]
    public async Task What_is_left_applied_is_told_for_its_scenario_and_its_folder_and_restored_as_it_was_recorded()
    {
        Abandon(Plan());
        Scratch.Write("ab.yaml", "rewritten since");

        foreach (var path in new[] { ScenarioPath, Folder, Folder + "/", Path.Combine(Folder, "01-a") })
            Assert.Contains("'b' is still applied", Assert.Single(Restoration.Warnings([path], false)).Message);
        Assert.Empty(Restoration.Warnings([Folder + "2", Scratch.Root], ofAnyScenario: false));
        Assert.Single(Restoration.Warnings([], ofAnyScenario: true));

        await Restoration.RestoreAsync(Folder, [], default);
        Assert.Equal(["restore b"], Hooked);
        Assert.Empty(Restoration.Warnings([ScenarioPath, Folder], ofAnyScenario: true));
    }

    [Fact]
    public async Task The_hosts_of_a_controller_that_still_runs_are_left_alone()
    {
        var plan = Plan();
        ChangeRecord.Begin(plan, Folder, DateTimeOffset.UtcNow).Add(plan.Variants[0], host: null);

        Assert.Empty(Restoration.Warnings([ScenarioPath], ofAnyScenario: true));
        await Assert.ThrowsAsync<RunFailedException>(() => Restoration.RestoreAsync(ScenarioPath, [], default));
        Assert.Throws<RunFailedException>(() => Restoration.Forget(ScenarioPath));
        Assert.Empty(Hooked);
    }

    [Fact]
    public async Task A_later_run_that_restores_settles_what_an_earlier_one_left()
    {
        Abandon(Plan());

        await Experiment.RunAsync(Plan(), Scratch["other"], Context);

        Assert.Empty(Restoration.Warnings([ScenarioPath], ofAnyScenario: true));
    }

    [Fact]
    public async Task A_process_that_only_has_an_old_hooks_id_is_not_ended()
    {
        using var other = Process.Start("sleep", "600");
        try
        {
            var record = Abandon(Plan());
            record.Save(
                record.Changes with
                {
                    Hook = ProcessIdentity.Of(other.Id)! with { Started = "before a restart" },
                }
            );

            await Restoration.RestoreAsync(ScenarioPath, [], default);

            Assert.Equal(["restore b"], Hooked);
            Assert.False(other.HasExited);
        }
        finally
        {
            other.Kill();
        }
    }

    [Fact]
    public async Task An_experiment_with_no_record_is_known_by_its_journal_until_it_is_forgotten()
    {
        using (var folder = ExperimentFolder.Open(Folder, Plan()))
            folder.Update(journal => journal with { Applied = ["a"] });

        Assert.Contains("'a' is still applied", Assert.Single(Restoration.Warnings([Folder], false)).Message);
        Assert.Single((await Restoration.RestoreAsync(Folder, [], default)).Findings);
        Restoration.Forget(Folder);

        Assert.Empty(Restoration.Warnings([Folder], false));
        Assert.Empty(Hooked);
    }

    [Fact]
    public async Task An_ESXi_host_that_may_not_reboot_still_gets_its_options_and_VMs_back_and_the_hooks_run()
    {
        using var esxi = new StandInEsxi();
        var plan = Plan(
            $"vsphere={{ {esxi.Settings} }}",
            $"vsphere.password={{ file: '{Scratch.Write("password", StandInEsxi.Password)}' }}",
            "vsphere.scheduler=scav1",
            "vsphere.allow_reboot=true",
            "vsphere.vms=[rdsh01]",
            "configurations.b.vsphere.vms=[rdsh02]"
        );
        await using (var hypervisors = new PlanHypervisors(plan, _ => { }, TimeProvider.System))
        {
            var preparer = await HostPreparer.OpenAsync(plan, Folder, null, hypervisors, Context);
            await preparer.PrepareAsync(plan.Variants[0], monitors: 0, default);
            Assert.False(esxi.Vms[1].IsOn);
            esxi.Vms.Add(new("payroll", 2) { IsOn = true });

            Assert.Contains("runs payroll", (await preparer.RestoreAsync(default))!.Message);
        }
        Assert.Equal(("scav1", true), (esxi.Running, esxi.Vms[1].IsOn));
        Assert.Equal([false, true, false], esxi.Options.Values);
        Assert.Equal(["apply a", "restore a"], Hooked);
        Assert.Matches(
            "hosts: the ESXi host .* is still switched.$",
            Assert.Single(Restoration.Warnings([ScenarioPath], false)).Message
        );

        esxi.Vms[^1].IsOn = false;
        Assert.Empty((await Restoration.RestoreAsync(ScenarioPath, [], default)).Findings);

        Assert.Equal("systemDefault", esxi.Running);
        Assert.Equal(2, Hooked.Length);
        Assert.Empty(Directory.GetFiles(Records));
    }

    [Fact]
    public async Task A_report_that_a_full_disk_cost_is_written_later()
    {
        var plan = ScenarioFile.Load(
            Scratch.Write("model.yaml", "target: { connector: model }\nrepeats: 2\nramp: { sessions: 20, over: 5m }"),
            []
        );
        var full = Context with { Finished = (_, _) => throw new IOException("The disk is full.") };

        var errors = await Experiment.RunAsync(plan with { RecordFolder = Records }, Folder, full);

        Assert.Equal("experiment-stopped", Assert.Single(errors).Id);
        Assert.Contains("The disk is full.", errors[0].Message);
        Assert.Equal(
            [Path.Combine(Folder, "01-model", "report.html"), Path.Combine(Folder, "report.html")],
            RunReports.BringUpToDate(Folder)
        );
        Assert.Empty(RunReports.BringUpToDate(Folder));
    }

    /// <summary>Leaves the record of a controller that is gone.</summary>
    private ChangeRecord Abandon(Plan plan)
    {
        var record = ChangeRecord.Begin(plan, Folder, DateTimeOffset.UtcNow);
        foreach (var variant in plan.Variants)
            record.Add(variant, host: null);
        record.Release();
        return record;
    }
}
