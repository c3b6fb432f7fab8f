using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Text.Json.Serialization;
using Harness.Analysis.Runs;
using Harness.Analysis.Sizing;
using Harness.Control.Inputs;
using Harness.Control.Yaml;
using Harness.Launching;
using Harness.Protocol;
using Harness.Protocol.Workloads;
using Harness.Simulation;

namespace Harness.Control.Scenarios;

/// <summary>It is stored with each run, so it names secrets and never holds them.</summary>
public sealed record Scenario
{
    [Description("The name in reports and of the run's folder. The default is the file's name.")]
    public string Name { get; init; } = "";

    [Description(
        "ramp finds the capacity, and is the default. steady proves one load. storm judges many logons at once. "
            + "dwell finds the capacity more exactly, for comparing."
    )]
    public TestKind? Test { get; init; }

    [Description("What is tested, and how a session is opened on it."), Required]
    public Target Target { get; init; } = new();

    [Description("Where agents reach the controller.")]
    public ControllerSettings Controller { get; init; } = new();

    [Description("Launchers on other machines. Without it, the controller opens every session itself.")]
    public LauncherSettings? Launchers { get; init; }

    [Description("How many physical servers carry the load. The local and model connectors imply 1."), Range(1, 10_000)]
    public int? PhysicalHosts { get; init; }

    [Description("For a pool of single-user desktops, how many it has. Each takes one session."), Range(1, 50_000)]
    public int? Desktops { get; init; }

    [Description("The users who log on, one for each session.")]
    public AccountSettings Accounts { get; init; } = new();

    [Description("What each user does: the path of a workload file, or the workload itself. Without it, give a mix.")]
    public Workload Workload { get; init; } = new();

    [Description("In place of one workload, several, each with its share of the sessions.")]
    public IReadOnlyList<WorkloadShare>? Mix { get; init; }

    [Description("The fixed round of timers whose weighted sum is the response.")]
    public Probe Probe { get; init; } = new();

    [Description("The phase in which one session probes the unloaded host.")]
    public BaselinePhase Baseline { get; init; } = new();

    [Description(
        "Before the baseline, trace one extra logon with Process Monitor. The session hosts' monitors need --procmon."
    )]
    public bool TraceLogon { get; init; }

    [Description("How the load grows."), Required]
    public Ramp Ramp { get; init; } = new();

    [Description("How a dwell finds the capacity.")]
    public DwellSettings? Dwell { get; init; }

    [Description("The deadline of each stage of a session.")]
    public Timeouts Timeouts { get; init; } = new();

    [Description("What counts as saturated.")]
    public Limits Limits { get; init; } = new();

    [Description("The parameters of the VSImax-style figure.")]
    public VsiMaxRule Vsimax { get; init; } = new();

    [Description("Conditions on the result. When one fails, the exit code is 1.")]
    public Gates Gates { get; init; } = new();

    [Description("The same seed gives each session the same pauses.")]
    public int Seed { get; init; } = 1;

    /// <summary>Only a key: <see cref="ScenarioFile"/> merges each configuration into a scenario of its own.</summary>
    [Description("Makes it an experiment. Each name holds the keys that it overrides, and the first is the reference.")]
    public IReadOnlyDictionary<string, Scenario>? Configurations { get; init; }

    [
        Description(
            "Runs of each configuration, or auto to go on until the comparison is settled. "
                + "The default is 5 with configurations, and otherwise 1."
        ),
        Range(1, 100),
        OrWord("auto")
    ]
    public int? Repeats { get; init; }

    /// <summary>It says <c>repeats: auto</c>, and <see cref="Repeats"/> is then absent.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public bool RepeatsAutomatically { get; init; }

    [Description("Programs that change the hosts around the runs.")]
    public Hooks Hooks { get; init; } = new();

    [Description("How an experiment waits between its runs, and retries them.")]
    public ExperimentSettings Experiment { get; init; } = new();

    [Description("The ESXi host under the session hosts: to record it, and to switch its scheduler.")]
    public VSphereSettings? Vsphere { get; init; }

    [Description("The state that the session hosts' own mitigations must be in. A run that finds another is invalid.")]
    public GuestMitigations? Mitigations { get; init; }

    [Description("The simulated host of the model connector.")]
    public ModelSettings? Model { get; init; }

    [Description("The farm that `size` and the density report work out.")]
    public SizingPlan Sizing { get; init; } = new();

    [Description("Labels of your own, such as the version of the image. A history shows them.")]
    public IReadOnlyDictionary<string, string>? Tags { get; init; }

    internal IReadOnlyList<Workload> Workloads => Mix?.Select(part => part.Workload).ToList() ?? [Workload];

    /// <summary>Whether this is the ramp that runs before a dwell, to find its guess.</summary>
    internal bool FindsGuess { get; private init; }

    /// <summary>
    /// Whether agents must be able to pause. The ramp before a dwell asks for it too, so that an old agent is refused
    /// before the first logon.
    /// </summary>
    internal bool NeedsPausing => Test == TestKind.Dwell || FindsGuess;

    internal bool IsSimulated => Target.Connector == ConnectorKind.Model;

    /// <summary>The ramp that finds a dwell's guess. Without ramp.over, it takes as long as a dwell.</summary>
    internal Scenario GuessRamp() =>
        this with
        {
            Name = $"{Name} (ramp for the guess)",
            Test = TestKind.Ramp,
            Ramp = Ramp with
            {
                Over = Ramp.Over > TimeSpan.Zero ? Ramp.Over : (Dwell ?? new()).UsualLength,
                StopEarly = true,
            },
            FindsGuess = true,
            Dwell = null,
            Gates = new(),
            TraceLogon = false,
        };

    /// <summary>The environment variables that no child process may inherit.</summary>
    internal IReadOnlyList<string> SecretVariables =>
        [
            .. new[] { Accounts.Password?.Env, Vsphere?.Password?.Env, Launchers?.Password?.Env }
                .OfType<string>()
                .Concat(Workloads.SelectMany(InputAllocator.SecretVariables))
                .Distinct(),
        ];

    internal RunSetup Setup() =>
        new()
        {
            Test = Test ?? TestKind.Ramp,
            Ramp = Ramp,
            Dwell = Test == TestKind.Dwell ? Dwell ?? new() : null,
            ProbeEvery = Probe.Every,
            Mitigations = Mitigations,
            PoolSize = Desktops,
            Limits = Limits,
            VsiMax = Vsimax,
            Gates = Gates,
            ProbeScale = Probe.Scale,
            PhysicalHosts = KnownPhysicalHosts(),
            LaunchesPerMinute = LaunchesPerMinute(),
            Sizing = Sizing,
        };

    /// <summary>The model and local sessions have one host. For other targets only the scenario can say.</summary>
    private int? KnownPhysicalHosts()
    {
        if (IsSimulated)
            return 1;
        return PhysicalHosts ?? (Target.Connector == ConnectorKind.Local ? 1 : null);
    }

    /// <summary>A dwell counts only once its logons are over, so their pace bears on nothing.</summary>
    private double? LaunchesPerMinute() =>
        Test != TestKind.Dwell && Ramp.Over > TimeSpan.Zero ? Ramp.Sessions / Ramp.Over.TotalMinutes : null;

    /// <summary>
    /// Drops what its connector does not use. So a real scenario can run on the model as it is, and touches nothing.
    /// </summary>
    internal Scenario WithoutUnusedSettings() => IsSimulated ? ForModel() : ForRealHosts();

    private Scenario ForRealHosts()
    {
        var hasOnlyMix = Mix is not null && Workload.Steps.Count == 0;
        if (!hasOnlyMix)
            return this with { Model = null };

        var names = string.Join(", ", Workloads.Select(each => each.Name));
        return this with
        {
            Model = null,
            Workload = new() { Name = $"mix of {names}" },
        };
    }

    private Scenario ForModel()
    {
        var model = Model ?? new();
        return this with
        {
            Model = Desktops is { } desktops ? model with { Vms = desktops } : model,
            Vsphere = new() { Scheduler = Vsphere?.Scheduler ?? Scheduler.Default },
            Workload = new() { Name = "of the model" },
            Mitigations = null,
            Mix = null,
            Accounts = new(),
            Hooks = new() { Finished = Hooks.Finished },
            Launchers = null,
            PhysicalHosts = null,
            TraceLogon = false,
        };
    }
}

public sealed record Timeouts
{
    [Description("From the start of the client until it has connected."), Range(0.1, 86_400)]
    public TimeSpan Connect { get; init; } = TimeSpan.FromSeconds(60);

    [Description("From the connection until the agent checks in."), Range(0.1, 86_400)]
    public TimeSpan SessionStart { get; init; } = TimeSpan.FromMinutes(3);

    [
        Description(
            "From the agent's check-in until the desktop's shell responds. The default is 3m. "
                + "With 0s, sessions do not wait for it."
        ),
        Range(0, 86_400)
    ]
    public TimeSpan? Shell { get; init; }

    [Description("From the shell's response until the workload is ready."), Range(0.1, 86_400)]
    public TimeSpan WorkloadReady { get; init; } = TimeSpan.FromSeconds(60);

    [Description("From the end of the run until every session has logged off."), Range(0.1, 86_400)]
    public TimeSpan Logoff { get; init; } = TimeSpan.FromMinutes(2);
}
