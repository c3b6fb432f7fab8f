using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Analysis.Runs;
using Harness.Protocol.Settings;

namespace Harness.Simulation;

/// <summary>The modelled host and its users. Work is the time that one whole core needs, without mitigations.</summary>
public sealed record ModelSettings
{
    [Description("Physical cores. The default is that of GO-EUC's RDSH study of 2019."), Range(1, 4096)]
    public int Cores { get; init; } = 32;

    [Description("2 with hyper-threading, as in that study, and 1 without."), Range(1, 2)]
    public int ThreadsPerCore { get; init; } = 2;

    [
        Description(
            "Session hosts, which get the sessions in turn. "
                + "The default is that study's. A scenario's desktops take their place."
        ),
        Range(1, 1000)
    ]
    public int Vms { get; init; } = 8;

    [Description("The vCPUs of each VM. The default is that of GO-EUC's study."), Range(1, 1024)]
    public int Vcpus { get; init; } = 8;

    [
        Description(
            "What a core does with both threads busy, against one. The default is VMware's figure in VMSA-2022-0016."
        ),
        Range(1, 2)
    ]
    public double SmtYield { get; init; } = 1.4;

    [
        Description(
            "The share of a vCPU's time that is spent in the hypervisor. "
                + "The default is the low end of Microsoft's cost of virtualisation."
        ),
        Range(0, 1),
        Share
    ]
    public double HypervisorShare { get; init; } = 0.15;

    [
        Description(
            "How much vCPUs spin on locks that a waiting vCPU holds. "
                + "The default was fitted to GO-EUC's overcommitted layouts."
        ),
        Range(0, 10)
    ]
    public double LockWait { get; init; } = 0.8;

    [
        Description(
            "The share of work that is kernel time. Registry work is all kernel time. The default is an assumption."
        ),
        Range(0, 1),
        Share
    ]
    public double KernelShare { get; init; } = 0.3;

    [Description("The factor on kernel time for the guest's mitigations; 1 is none."), Range(1, 100)]
    public double KernelCost { get; init; } = 1;

    [Description("A user's mean pause between bursts of work. The default is an assumption."), Range(0.1, 3600)]
    public TimeSpan Think { get; init; } = TimeSpan.FromSeconds(20);

    [
        Description("The mean burst. The default gives Citrix's rule of thumb of 10 users for each core."),
        Range(0.001, 3600)
    ]
    public TimeSpan Work { get; init; } = TimeSpan.FromSeconds(3.5);

    [Description("A factor on the speed of the cores; 0.95 is 5% slower. The default is 1."), Range(0.01, 100)]
    public double? Speed { get; init; }

    [
        Description("The standard deviation of the speed from one run to the next, as a share. The default is 0."),
        Range(0, 0.5),
        Share
    ]
    public double? BootSpread { get; init; }

    [
        Description("The virtual time from the end of one run of an experiment to the start of the next."),
        Range(0, 86_400)
    ]
    public TimeSpan? Reset { get; init; }

    [Description("What a logon is made of.")]
    public ModelLogon Logon { get; init; } = new();

    [Description("Without it, memory is not modelled. It limits the density, and slows nothing down.")]
    public ModelMemory? Memory { get; init; }

    public int LogicalCpus(Scheduler scheduler) => scheduler == Scheduler.Scav1 ? Cores : Cores * ThreadsPerCore;
}

public sealed record ModelLogon
{
    [Description("Waiting for the connection, with no work. The default is an assumption."), Range(0, 600)]
    public TimeSpan Connect { get; init; } = TimeSpan.FromSeconds(1);

    [Description("The work of loading the profile. The default is an assumption."), Range(0, 600)]
    public TimeSpan Profile { get; init; } = TimeSpan.FromSeconds(1.5);

    [
        Description("Group Policy's waiting for domain controllers, with no work. The default is an assumption."),
        Range(0, 600)
    ]
    public TimeSpan GroupPolicy { get; init; } = TimeSpan.FromSeconds(3);

    [
        Description(
            "Group Policy's work on the registry. "
                + "The default is the unpatched time in Trentent Tye's logon study of 2018."
        ),
        Range(0, 600)
    ]
    public TimeSpan Registry { get; init; } = TimeSpan.FromSeconds(1.97);

    [Description("The work of starting the shell. The default is an assumption."), Range(0, 600)]
    public TimeSpan Shell { get; init; } = TimeSpan.FromSeconds(2.5);
}
