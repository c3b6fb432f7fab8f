using Harness.Analysis.Dwells;
using Harness.Analysis.Results;

namespace Harness.Analysis.Findings;

/// <summary>The checks of a single run, apart from those of holds and pools.</summary>
internal static class Checks
{
    /// <summary>These give errors, which make the run invalid.</summary>
    private static readonly Func<RunResult, Finding?>[] OfValidity =
    [
        FailingSteps.Invalid,
        LowThreshold.Check,
        MitigationLabel.Check,
    ];

    /// <summary>These give warnings and notes. Findings of one severity are shown in this order.</summary>
    private static readonly Func<RunResult, Finding?>[] OfQuality =
    [
        CutShort.Check,
        NotReached.Check,
        DwellWarnings.NotReached,
        DwellWarnings.OtherLimit,
        DwellWarnings.Drift,
        DwellWarnings.NoBaseline,
        BusyPauses.Check,
        LonePeak.Check,
        ShortOvershoot.Check,
        FewResponses.Check,
        WideInterval.Check,
        SlowBaseline.Check,
        LoadedBaseline.Check,
        SuspectUnit.Check,
        TooFastResponses.Check,
        SlowStretch.Check,
        SlowHosts.Check,
        MemoryReclaimed.Ballooned,
        MemoryReclaimed.Swapped,
        MixedProbes.Check,
        StuckSessions.Check,
        FailingSteps.Some,
        FailedLogons.OnTarget,
        FailedLogons.OfAccounts,
        FailedLogons.OfBroker,
        FailedLogons.OfUsers,
        FailedLogons.OfSetUp,
        FailedLogons.OfAgents,
        LauncherTrouble.Failures,
        LauncherTrouble.Lag,
        LauncherTrouble.Outages,
        LauncherTrouble.Unwatched,
        UntimedKeys.Check,
        StoppedFrames.Check,
        LauncherTrouble.Overload,
        AgentOverhead.Check,
        BusyController.Check,
        MissingMonitor.Check,
        MissingMonitor.Stopped,
        MissingBreakdowns.Check,
        Overcommit.Check,
        SharedVm.Check,
    ];

    public static IEnumerable<Finding> Validity(RunResult result) =>
        Apply(OfValidity, result).Concat(DwellRejections.Of(result));

    public static IEnumerable<Finding> Warnings(RunResult result) =>
        Apply(OfQuality, result).Concat(MissingBreakdowns.Phases(result));

    private static IEnumerable<Finding> Apply(Func<RunResult, Finding?>[] checks, RunResult result) =>
        checks.Select(check => check(result)).OfType<Finding>();
}
