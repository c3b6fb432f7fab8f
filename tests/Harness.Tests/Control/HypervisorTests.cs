using Harness.Analysis.Runs;
using Harness.Control.Checking;
using Harness.Control.Hypervisors;
using Harness.Control.Scenarios;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class HypervisorTests : IDisposable
{
    private readonly StandInEsxi _esxi = new();
    private readonly Scratch _scratch = new();

    public void Dispose()
    {
        _esxi.Dispose();
        _scratch.Dispose();
    }

    [Fact]
    public async Task A_switch_takes_the_storage_VM_down_last_and_a_restore_undoes_it()
    {
        var report = await Host(Switch(Scheduler.Scav1));

        Assert.Equal(
            "off rdsh01,off rdsh02,off storage,enter,options,boot scav1,exit,on storage,on rdsh01,on rdsh02",
            string.Join(',', _esxi.Changes)
        );
        Assert.Equal(
            (Scheduler.Scav1, 8, "vcpus-overcommitted"),
            (report.Host.Effective, report.Host.Threads, Assert.Single(report.Findings).Id)
        );

        report = await Host(new(null, false, Restore: true, false, true));

        Assert.Equal(
            (Scheduler.Default, null, false),
            (report.Host.Effective, report.OriginalState, _esxi.InMaintenance)
        );
        Assert.Equal([true, true, false, true], _esxi.Vms.Select(vm => vm.IsOn));
    }

    [Theory]
    [InlineData("vcenter", "runs vCenter (rdsh01)")]
    [InlineData("controller", "runs this controller (rdsh01)")]
    [InlineData("foreign", "runs payroll, which the scenario does not list")]
    [InlineData("wide", "8 logical CPUs, too few to start rdsh01")]
    [InlineData("licence", "free licence")]
    [InlineData("fixed", "fixed in hardware")]
    [InlineData("old", "has no option for scav1")]
    [InlineData("absent", "has no VM 'rdsh01'")]
    public async Task A_switch_that_would_do_harm_or_nothing_is_refused_before_any_change(
        string trouble,
        string message
    )
    {
        _esxi.Vms[0] = new(
            trouble == "absent" ? "storage2" : "rdsh01",
            trouble == "wide" ? 12 : 4,
            trouble == "controller" ? Environment.MachineName + ".lab.example" : "",
            trouble == "vcenter" ? "VMware vCenter Server Appliance" : ""
        );
        _esxi.Vms.Add(new("payroll", 2) { IsOn = trouble == "foreign" });
        _esxi.Edition = trouble == "licence" ? "esx.hypervisor.cpuPackageCoreLimited" : "eval";
        _esxi.Cpu = trouble == "fixed" ? "Intel(R) Xeon(R) Gold 6342" : _esxi.Cpu;
        if (trouble == "old")
            _esxi.Options.Clear();

        Assert.Contains(
            message,
            (await Assert.ThrowsAsync<RunFailedException>(() => Host(Switch(Scheduler.Scav1)))).Message
        );
        Assert.Contains(
            message,
            (
                await Assert.ThrowsAsync<RunFailedException>(() => Host(Switch(Scheduler.Scav1) with { DryRun = true }))
            ).Message
        );
        Assert.Empty(_esxi.Changes);
    }

    [Fact]
    public async Task Without_consent_or_in_a_dry_run_nothing_changes()
    {
        await Assert.ThrowsAsync<BadInputException>(() => Host(Switch(Scheduler.Scav2) with { AllowReboot = false }));
        var report = await Host(Switch(Scheduler.Scav2) with { DryRun = true });
        var checks = await Preflight.RunAsync(
            Plan("configurations={ a: { vsphere: { scheduler: default } }, b: { vsphere: { scheduler: scav2 } } }"),
            logOn: false,
            default
        );

        Assert.Contains(
            "set hyperthreadingMitigation=true, hyperthreadingMitigationIntraVM=false, forceHyperthreadingMitigation=false",
            report.Steps
        );
        Assert.Contains("allow_reboot", checks.Single(check => !check.Passed).Detail);
        Assert.Equal((null, null), (report.Host.Effective, report.OriginalState));
        Assert.Empty(_esxi.Changes);
    }

    [Theory]
    [InlineData("Intel(R) Xeon(R) Gold 6130", false, false, Scheduler.Scav2, null)]
    [InlineData("AMD EPYC 7543", true, false, Scheduler.Scav2, null)]
    [InlineData("Some CPU", false, false, null, "scheduler-unverified")]
    [InlineData("Some CPU", false, true, Scheduler.Default, "wrong-scheduler")]
    public async Task What_is_in_effect_is_kept_apart_from_what_is_configured(
        string cpu,
        bool force,
        bool tellsPolicy,
        Scheduler? effective,
        string? finding
    )
    {
        _esxi.Cpu = cpu;
        _esxi.IsAffected = cpu.Contains("6130");
        _esxi.TellsPolicy = tellsPolicy;

        var report = await Host(Switch(Scheduler.Scav2) with { Force = force });

        Assert.Equal(
            (Scheduler.Scav2, effective, finding),
            (report.Host.Configured, report.Host.Effective, report.Findings.SingleOrDefault()?.Id)
        );
    }

    [Fact]
    public void Pending_options_and_a_fixed_CPU_are_findings()
    {
        var state = new HostState
        {
            Name = "esx",
            Processor = "Intel(R) Xeon(R) Platinum 8280",
            HasHyperThreading = true,
            UsesHyperThreading = true,
            RebootPending = true,
            Options = new(true, true, false),
        };

        Assert.Equal(
            ["wrong-scheduler", "reboot-pending", "options-do-nothing"],
            HostFindings.Of(state, Scheduler.Scav1, null).Select(finding => finding.Id)
        );
    }

    [Fact]
    public async Task A_rejected_password_is_tried_once_and_an_unknown_certificate_never_gets_it()
    {
        Assert.Contains(
            _esxi.Pin,
            (
                await Assert.ThrowsAsync<RunFailedException>(() =>
                    Host(Switch(Scheduler.Scav1), "vsphere.certificate=null")
                )
            ).Message
        );
        Assert.Contains(
            "not the pinned one",
            (
                await Assert.ThrowsAsync<RunFailedException>(() =>
                    Host(Switch(Scheduler.Scav1), $"vsphere.certificate={new string('a', 64)}")
                )
            ).Message
        );
        Assert.Equal(0, _esxi.Logins);

        var checks = await Preflight.RunAsync(
            Plan(
                $"vsphere.password={{ file: '{_scratch.Write("wrong", "wrong")}' }}",
                "configurations={ a: , b: , c: }"
            ),
            logOn: false,
            default
        );

        Assert.Contains("rejected the password", checks.Single(check => !check.Passed).Detail);
        Assert.Equal(1, _esxi.Logins);
    }

    [Fact]
    public async Task Counters_are_scaled_given_once_and_survive_an_expired_session()
    {
        await using var session = new VSphereSession(_esxi.Address, "root", StandInEsxi.Password, _esxi.Pin);
        var host = new EsxiHost(session, "ESX01");
        var vms = (await host.ReadAsync(default)).Vms;
        var counters = new HostCounters(host);
        var origin = (await counters.NowAsync(default))!.Value.AddMinutes(-1);
        var samples = await counters.PollAsync("esx01", vms.Take(1), origin, default);

        _esxi.ExpireSession();
        Assert.Equal(4, (await host.ReadAsync(default)).Vms.Count);
        samples.AddRange(await counters.PollAsync("esx01", vms.Take(1), origin, default));

        Assert.Equal(
            [("cpu.ready", 6.25), ("cpu.utilization", 42.5), ("disk.read_latency", 4), ("disk.reads", 40)],
            samples.Select(sample => (sample.Metric, sample.Value)).Distinct().Order()
        );
        Assert.Equal((samples.Count, 2), (samples.Distinct().Count(), _esxi.Logins));

        _esxi.HasVsan = true;
        await host.ReadAsync(default);
        Assert.Equal(
            ["cpu.utilization"],
            (await new HostCounters(host).PollAsync("esx01", [], origin, default))
                .Select(sample => sample.Metric)
                .Distinct()
        );
    }

    [Fact]
    public void Recorded_replies_are_understood()
    {
        static string Recorded(string name) => File.ReadAllText(Repository.Sample($"vcenter/soap-{name}.xml"));
        var (content, fault) = Soap.Reply(Recorded("RetrieveServiceContent"));

        Assert.Equal(
            ("SessionManager", "PerformanceManager", null),
            (
                ManagedObjectRef.Of(content[0].At("sessionManager"))?.Type,
                ManagedObjectRef.Of(content[0].At("perfManager"))?.Type,
                fault
            )
        );
        Assert.Equal("InvalidLogin", Soap.Reply(Recorded("fault-InvalidLogin")).Fault?.Kind);
        Assert.Equal("8.0.2.0", Soap.NewestVersion(Recorded("vimServiceVersions")));
    }

    private static HostOrder Switch(Scheduler scheduler) => new(scheduler, false, false, false, AllowReboot: true);

    private Task<HostReport> Host(HostOrder order, params string[] overrides) =>
        HostByHand.RunAsync(Plan(overrides), order, _ => { }, default);

    private Plan Plan(params string[] overrides) =>
        ScenarioFile.Load(
            Repository.PathOf("scenarios/quickstart.yaml"),
            [
                $"vsphere={{ {_esxi.Settings} }}",
                $"vsphere.password={{ file: '{_scratch.Write("password", StandInEsxi.Password)}' }}",
                $"controller.identity={_scratch.Root}",
                .. overrides,
            ]
        ) with
        {
            RecordFolder = _scratch["applied"],
        };
}
