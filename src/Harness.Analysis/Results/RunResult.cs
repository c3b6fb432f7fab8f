using System.Text.Json.Serialization;
using Harness.Analysis.Dwells;
using Harness.Analysis.Findings;
using Harness.Analysis.Holds;
using Harness.Analysis.Imports;
using Harness.Analysis.Load;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Analysis.Sizing;
using Harness.Analysis.Usage;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <summary>The results of one run. As JSON it is <c>summary.json</c>, so its property names are a promise.</summary>
public sealed record RunResult
{
    /// <summary>A load within this share of the capacity counts as being at it.</summary>
    private const double NearCapacity = 0.05;

    public string Name => Run.Name;

    public string Answer => RunWords.For(this);

    public TestKind Test => Run.Setup.Test;

    /// <summary>Whether every gate passed. Absent when there is none.</summary>
    public bool? Passed => Gates.Count == 0 ? null : Valid && Gates.All(gate => gate.Passed);

    /// <summary>Absent without a hold that can tell.</summary>
    public bool? Held => Hold?.Held;

    public bool Simulated => Run.Simulated;

    public bool Valid => Findings.All(finding => finding.Severity != Severity.Error);

    public DateTimeOffset? Started => Run.Started;

    public RunEnd? End => Run.Timeline?.End;

    public double? BaselineMs { get; init; }

    public double? ThresholdMs { get; init; }

    public int Responses => ByLoad.Count;

    public Capacity Capacity { get; init; } = Capacity.Unknown;

    public Capacity Onset { get; init; } = Capacity.Unknown;

    /// <summary>What ran out first, as a sizing of this run names it. Absent when the counters do not tell.</summary>
    public Bottleneck? Bottleneck => Bottlenecks.OfRun(this);

    public required VsiMax Vsimax { get; init; }

    public required SessionCounts Sessions { get; init; }

    /// <summary>Absent unless the test is a dwell.</summary>
    public DwellResult? Dwell { get; init; }

    public HoldFigures? Hold { get; init; }

    /// <summary>
    /// From the start of the ramp until the last session was ready. Absent unless every planned one was.
    /// </summary>
    public double? AllReadyMs =>
        Dwell is null && ReadySessions == PlannedSessions && Run.Timeline?.RampMs is { } rampMs
            ? Run.Sessions.Select(session => session.ReadyMs - rampMs).Append(0).Max()
            : null;

    public IReadOnlyList<TimerFigures> Timers { get; init; } = [];

    /// <summary>Empty unless the scenario has a mix.</summary>
    public IReadOnlyList<WorkloadFigures> Workloads { get; init; } = [];

    public LogonFigures? Logons { get; init; }

    public IReadOnlyList<LogonFigures> LogonsByLoad { get; init; } = [];

    public IReadOnlyList<HostFigures> Hosts { get; init; } = [];

    public IReadOnlyList<LauncherFigures> Launchers { get; init; } = [];

    public IReadOnlyList<ProcessFigures> Processes { get; init; } = [];

    /// <summary>Absent when no monitor measured a session.</summary>
    public UserFigures? PerUser { get; init; }

    public IReadOnlyList<SessionFigures> PerSession { get; init; } = [];

    public IReadOnlyList<ApplicationFigures> Applications { get; init; } = [];

    /// <summary>The trace of one logon, made by a monitor or imported.</summary>
    public Trace? Trace => Run.Imports.Traces is [.., var latest] ? latest.Trace : null;

    public AgentFigures? Agent { get; init; }

    public double? ControllerCpuPercent => Run.Timeline?.ControllerCpuPercent;

    public IReadOnlyList<GateResult> Gates { get; init; } = [];

    public IReadOnlyList<Finding> Findings { get; init; } = [];

    /// <summary>Such as "FAILED: max_drift" or "PASSED: all 3 gates". Absent when there is no gate.</summary>
    [JsonIgnore]
    public string? GateVerdict => RunWords.OfGates(this);

    [JsonIgnore]
    public Run Run { get; init; } = new() { Name = "" };

    /// <summary>The responses that count, with their load, in order of it.</summary>
    [JsonIgnore]
    public IReadOnlyList<Response> ByLoad { get; init; } = [];

    /// <summary>The steps that failed or timed out. They are few, and spare the checks a pass over millions.</summary>
    [JsonIgnore]
    public IReadOnlyList<StepTiming> FailedSteps { get; init; } = [];

    /// <summary>The samples of users that count, in order of time.</summary>
    [JsonIgnore]
    public IReadOnlyList<UsageSample> Usage { get; init; } = [];

    /// <summary>When the load first passed the capacity, if it did.</summary>
    [JsonIgnore]
    public double? SaturatedAtMs => WhenLoadPassed(Capacity) < MeasuredUntilMs ? WhenLoadPassed(Capacity) : null;

    /// <summary>Absent when only the responses are known.</summary>
    [JsonIgnore]
    public Activity? Activity { get; init; }

    [JsonIgnore]
    public double MeasuredUntilMs => Run.Timeline?.MeasuredUntilMs ?? double.PositiveInfinity;

    /// <summary>A dwell logs on as many as it needs.</summary>
    [JsonIgnore]
    public int PlannedSessions => Dwell is null && Run.Setup.Ramp is { } ramp ? ramp.Sessions : Run.Sessions.Count;

    [JsonIgnore]
    public int ReadySessions => Run.Sessions.Count(session => session.ReadyMs is not null);

    /// <summary>Measured times never repeat exactly, so a run with the same responses is the same run.</summary>
    public bool HasSameDataAs(RunResult other) =>
        Responses > 0
        && Responses == other.Responses
        && ByLoad
            .Zip(other.ByLoad)
            .All(pair => pair.First.Load == pair.Second.Load && Math.Abs(pair.First.Ms - pair.Second.Ms) < 0.001);

    internal bool IsAtCapacity(double ms)
    {
        if (ms >= MeasuredUntilMs || Activity is null || Capacity is not { Reached: true, Sessions: { } capacity })
            return false;
        if (Dwell is not null)
            return Dwell.IsInCount(ms);
        return Math.Abs(Activity.Load.At(ms) - capacity) <= Math.Max(1, NearCapacity * capacity);
    }

    /// <summary>
    /// When the load first passed a figure that was reached; otherwise when measuring ended.
    /// A dwell never leaves its capacity behind.
    /// </summary>
    internal double WhenLoadPassed(Capacity figure)
    {
        if (Dwell is not null || figure is not { Reached: true, Sessions: { } sessions })
            return MeasuredUntilMs;
        return Activity?.Load.FirstAbove(sessions) ?? MeasuredUntilMs;
    }
}

/// <param name="Silent">Sessions that fell silent for a while, and are not stuck.</param>
public sealed record SessionCounts(
    int? Launched,
    int? Started,
    int? Failed,
    int? Stuck,
    int? Silent,
    int? Disconnected,
    int? LoggedOff,
    int? PeakLoad
)
{
    /// <summary>Working sessions that ended because their agents crashed or could not connect.</summary>
    public int? AgentFailed { get; init; }

    internal static SessionCounts Of(
        IReadOnlyList<Session> sessions,
        Activity? activity,
        IReadOnlyList<Response> byLoad
    )
    {
        if (activity is null)
        {
            // Only the responses are known, and they tell nothing but the highest load.
            int? peakLoad = byLoad.Count > 0 ? byLoad[^1].Load : null;
            return new SessionCounts(null, null, null, null, null, null, null, peakLoad);
        }

        int EndedAs(SessionEnd end) => sessions.Count(session => session.End == end);
        return new SessionCounts(
            Launched: sessions.Count,
            Started: sessions.Count(session => session.StartedMs is not null),
            Failed: sessions.Count(session => session.FailedToLogOn),
            Stuck: activity.StuckSessions.Count,
            Silent: activity.SilentSessions,
            Disconnected: EndedAs(SessionEnd.Disconnected),
            LoggedOff: EndedAs(SessionEnd.LoggedOff),
            PeakLoad: activity.Load.Peak
        )
        {
            AgentFailed = EndedAs(SessionEnd.AgentFailed),
        };
    }
}
