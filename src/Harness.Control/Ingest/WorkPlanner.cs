using Harness.Control.Inputs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Ingest;

/// <summary>Why sessions are being logged on.</summary>
internal enum LogonPurpose
{
    Run,
    Check,
    WarmUp,
}

/// <summary>Decides what each session is to do, given what its agent can.</summary>
internal sealed class WorkPlanner(
    Scenario scenario,
    LogonPurpose purpose,
    Intranet? intranet,
    InputAllocator? inputs = null
)
{
    /// <summary>
    /// Primes that spread the seeds of scenarios and of sessions apart. A change gives every session other think times.
    /// </summary>
    private const int ScenarioSeedFactor = 1_000_003;
    private const int SessionSeedFactor = 7919;

    /// <summary>
    /// An agent reports progress this often within limits.silent_after, so that one late report is no silence.
    /// </summary>
    private const int ProgressReportsPerLimit = 3;

    /// <summary>Longer than any test, so that an idle session runs no probe but those of its baseline.</summary>
    private static readonly TimeSpan IdleProbeEvery = TimeSpan.FromDays(7);

    public static readonly TimeSpan UsualShellLimit = TimeSpan.FromMinutes(3);

    private static readonly Workload Idle = new()
    {
        Steps = [new Step { Think = new Think { Min = TimeSpan.FromHours(1) } }],
    };

    private readonly WorkloadMix _mix = new(scenario);
    private readonly IReadOnlyList<AgentNeeds.Need> _needs =
        purpose == LogonPurpose.WarmUp ? [] : AgentNeeds.Of(scenario);
    private readonly bool _hasDesktopSteps = scenario.Workloads.Any(workload => workload.UsesDesktop());

    /// <summary>Local sessions are processes on the tester's own desktop, and no logons.</summary>
    private bool IsLocal => scenario.Target.Connector == ConnectorKind.Local;

    /// <returns>Why this agent cannot do the scenario; null when it can.</returns>
    public string? WhyUnfit(CheckIn hello)
    {
        var unmet = _needs.Where(need => !hello.Has(need.Feature)).Select(need => need.Cause).ToList();
        if (unmet.Count == 0)
            return null;

        var version = hello.Version ?? Product.FirstVersion;
        return $"the agent on {hello.Machine} (version {version}) does not support {string.Join(", ", unmet)}";
    }

    public SessionWork For(int session, CheckIn hello)
    {
        var isIdle = purpose != LogonPurpose.Run || session == RunFormat.TracedSession;
        var (workload, firstStep) = isIdle ? (Idle, 0) : _mix.For(session);
        var probe = ProbeFor(hello);
        var timesKeys = !isIdle && scenario.Target.KeyToFrame?.Covers(session) == true;
        var seed = unchecked((scenario.Seed * ScenarioSeedFactor) + (session * session * SessionSeedFactor));

        return new SessionWork(
            workload,
            isIdle ? probe with { Every = IdleProbeEvery } : probe,
            BaselineFor(session),
            seed,
            scenario.Limits.SilentAfter / ProgressReportsPerLimit,
            intranet,
            firstStep,
            timesKeys ? scenario.Target.KeyToFrame : null
        )
        {
            Session = session,
            LogoffLimit = scenario.Timeouts.Logoff,
            Inputs = isIdle ? null : inputs?.For(session),
            ShellLimit = ShellLimitFor(hello),
            ResumeWithin = scenario.Setup().Dwell?.ResumeWithin ?? TimeSpan.Zero,
        };
    }

    private TimeSpan? ShellLimitFor(CheckIn hello)
    {
        var limit = scenario.Timeouts.Shell ?? UsualShellLimit;
        var waits = limit > TimeSpan.Zero && !IsLocal && hello.Has(AgentFeatures.ShellWait) && MayUseDesktop(hello);
        return waits ? limit : null;
    }

    private Probe ProbeFor(CheckIn hello)
    {
        var isOnDesktop = scenario.Probe.Desktop ?? (!IsLocal || _hasDesktopSteps);
        var newest = hello.Has(AgentFeatures.Probe2) ? 2 : 1;
        return scenario.Probe with
        {
            Desktop = isOnDesktop && MayUseDesktop(hello),
            Version = scenario.Probe.Version ?? newest,
        };
    }

    /// <summary>A Linux session need not have a desktop, so only desktop steps make us count on one.</summary>
    private bool MayUseDesktop(CheckIn hello) => _hasDesktopSteps || !hello.Has(AgentFeatures.LinuxDesktop);

    private BaselinePhase? BaselineFor(int session) =>
        purpose switch
        {
            LogonPurpose.Check => new BaselinePhase
            {
                Probes = 1,
                WarmUp = 0,
                Pause = TimeSpan.Zero,
            },
            LogonPurpose.Run when session == 1 && scenario.Baseline.Probes > 0 => scenario.Baseline,
            _ => null,
        };
}
