using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Live;

public enum LiveState
{
    /// <summary>Before the first run, and between two.</summary>
    Waiting,
    Running,
    Finished,
    Stopped,
    Invalid,
}

/// <summary>How the command ended. The word is what <c>hooks.finished</c> is given.</summary>
public enum EndOutcome
{
    Finished,
    GateFailed,
    Stopped,
    Invalid,
}

/// <param name="Report">The report's full path. Absent when none was written.</param>
public sealed record Ending(EndOutcome Outcome, string Result, string? Report, int ExitCode);

/// <summary>What <c>run</c> is doing. As JSON it is <c>/status.json</c>, so its property names are a promise.</summary>
public sealed record LiveStatus(string Name)
{
    /// <summary>It rises with each change.</summary>
    public long Sequence { get; init; }

    public LiveState State =>
        End?.Outcome switch
        {
            null => Run is null ? LiveState.Waiting : LiveState.Running,
            EndOutcome.Stopped => LiveState.Stopped,
            EndOutcome.Invalid => LiveState.Invalid,
            _ => LiveState.Finished,
        };

    /// <summary>
    /// The time since the status last changed.
    /// During a run it changes every second, so more means that the controller is held up.
    /// </summary>
    public double AgeMs { get; init; }

    /// <summary>The time since the command began.</summary>
    public double ElapsedMs { get; init; }

    /// <summary>The latest line of progress outside a run.</summary>
    public string? WaitsFor { get; init; }

    /// <summary>Absent while no run is under way.</summary>
    public RunNow? Run { get; init; }

    public ExperimentNow? Experiment { get; init; }

    public Ending? End { get; init; }
}

/// <param name="Stage">One word.</param>
/// <param name="LeftMs">The planned time until the sessions log off. Absent when it cannot be told.</param>
public sealed record RunNow(string Name, string Stage, string Doing, double ElapsedMs, double? LeftMs)
{
    /// <summary>Absent for a dwell, which launches as many as it needs.</summary>
    public int? Planned { get; init; }

    public int Launched => Sessions.Count;

    public int Active => Count(SessionState.Working);

    public int LoggingOn => Count(SessionState.LoggingOn);

    public int Paused => Count(SessionState.Paused);

    /// <summary>The sessions that make no progress, with those whose agents do not answer.</summary>
    public int Silent => Count(SessionState.Silent) + Count(SessionState.NotAnswering);

    public int Stuck => Count(SessionState.Stuck);

    /// <summary>Logons that failed.</summary>
    public int Failed => Count(SessionState.Failed);

    /// <summary>Sessions that worked, and then lost their client or their agent.</summary>
    public int Dropped => Count(SessionState.Dropped);

    public int FailedSteps => Sessions.Sum(session => session.FailedSteps);

    public long Responses { get; init; }

    public double? BaselineMs { get; init; }

    public double? ThresholdMs { get; init; }

    /// <summary>The median of the latest responses. Absent when none has come for a long time.</summary>
    public double? RecentMs { get; init; }

    /// <summary>The capacity by the responses so far. No check has looked at it yet.</summary>
    public Capacity Capacity { get; init; } = Capacity.Unknown;

    /// <summary>When in the run the capacity was last worked out.</summary>
    public double CapacityAtMs { get; init; }

    /// <summary>What the controller has noted.</summary>
    public IReadOnlyList<Finding> Findings { get; init; } = [];

    public IReadOnlyList<Moment> Course { get; init; } = [];

    public IReadOnlyList<MachineNow> Machines { get; init; } = [];

    /// <summary>Every session, with those in trouble first.</summary>
    public IReadOnlyList<SessionNow> Sessions { get; init; } = [];

    private int Count(SessionState state) => Sessions.Count(session => session.State == state);
}

public sealed record Moment(double AtMs, int Active, double? ResponseMs);

/// <summary>Its figures are absent once its monitor is silent.</summary>
public sealed record MachineNow(
    string Name,
    MachineRole Role,
    bool Stale,
    double SilentMs,
    double? CpuPercent,
    double? MemoryPercent
);

/// <summary>The states are in order, from the gravest on.</summary>
public enum SessionState
{
    Stuck,
    NotAnswering,
    Silent,
    Dropped,
    Failed,
    LoggingOn,
    Working,
    Paused,
    LoggedOff,
}

/// <param name="Step">The latest step that the session finished.</param>
public sealed record SessionNow(int Number, string User, string? Host, SessionState State, string? Step)
{
    public int FailedSteps { get; init; }

    public string? LastError { get; init; }

    /// <summary>When in the run the last error came.</summary>
    public double? LastErrorAtMs { get; init; }

    public bool Troubled => State <= SessionState.Failed || LastError is not null;
}

/// <param name="Run">The place of the run that is under way or next, from 1. Absent when all are done.</param>
/// <param name="Runs">Absent with <c>repeats: auto</c>, where nobody knows.</param>
/// <param name="LeftMs">
/// From the start of that run, by the runs so far; with <c>repeats: auto</c>, what is left of its time.
/// </param>
public sealed record ExperimentNow(int? Run, int? Runs, int? Round, string? Configuration, double? LeftMs)
{
    /// <summary>The attempts that have ended, with those from before a resume.</summary>
    public IReadOnlyList<AttemptNow> Attempts { get; init; } = [];

    public string Position =>
        (Run, Runs) switch
        {
            (null, _) => "All runs are done",
            (0, _) => "A ramp finds the guess",
            (_, null) => $"Run {Run}, in round {Round}: {Configuration}",
            _ => $"Run {Run} of {Runs}: {Configuration}",
        };
}

/// <param name="Result">Its capacity in words, or why it does not count.</param>
public sealed record AttemptNow(string Name, string Configuration, bool Valid, Capacity Capacity, string Result);
