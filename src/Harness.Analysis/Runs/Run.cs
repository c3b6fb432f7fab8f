using System.Runtime.InteropServices;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Lists;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Runs;

/// <summary>All that is known of one test. Times are milliseconds from its start.</summary>
public sealed record Run
{
    public required string Name { get; init; }

    public DateTimeOffset? Started { get; init; }

    public bool Simulated { get; init; }

    public RunSetup Setup { get; init; } = new();

    /// <summary>Absent when only the responses are known, as from a CSV. They then carry their own load.</summary>
    public Timeline? Timeline { get; init; }

    /// <summary>
    /// False for a CSV without times. A response's <see cref="Response.AtMs"/> then only keeps it in order of load.
    /// </summary>
    public bool HasTimes { get; init; } = true;

    public IReadOnlyList<Session> Sessions { get; init; } = [];

    /// <summary>The session host of each session number, where only the responses are known and they name it.</summary>
    public IReadOnlyDictionary<int, string> HostsOfResponses { get; init; } = new Dictionary<int, string>();

    /// <summary>In the order of the scenario's mix; empty without one.</summary>
    public IReadOnlyList<WorkloadGroup> Workloads { get; init; } = [];

    public IReadOnlyList<Response> Responses { get; init; } = [];

    public IReadOnlyList<StepTiming> Steps { get; init; } = [];

    public IReadOnlyList<Sample> Samples { get; init; } = [];

    /// <summary>Only of processes that used some CPU, summed over those with one name.</summary>
    public IReadOnlyList<(string Process, Sample Sample)> ProcessSamples { get; init; } = [];

    /// <summary>What the sessions and their applications used, as the hosts' monitors saw it.</summary>
    public IReadOnlyList<UsageSample> Usage { get; init; } = [];

    public IReadOnlyList<Machine> Machines { get; init; } = [];

    /// <summary>Other tools' exports, and the events and the trace that its monitors collected.</summary>
    public ImportSet Imports { get; init; } = ImportSet.Empty;

    /// <summary>What was noticed while the run was recorded or read, and cannot be worked out later.</summary>
    public IReadOnlyList<Finding> Notes { get; init; } = [];

    /// <summary>The session host of each session number, where it is known.</summary>
    public IReadOnlyDictionary<int, string> HostsBySession() =>
        Timeline is null
            ? HostsOfResponses
            : Sessions
                .Where(session => session.Host is not null)
                .ToDictionary(session => session.Number, session => session.Host!);

    /// <summary>
    /// A session without its client draws nothing and takes no input, so what it timed from then on says nothing about
    /// the host.
    /// </summary>
    internal Run WithoutDisconnected()
    {
        var disconnectedMs = Sessions
            .Where(session => session.End == SessionEnd.Disconnected)
            .ToDictionary(session => session.Number, session => session.EndedMs);
        if (disconnectedMs.Count == 0)
            return this;

        bool HadLostClient(int session, double atMs) => atMs > disconnectedMs.GetValueOrDefault(session);
        return this with
        {
            Responses = [.. Responses.Where(each => !HadLostClient(each.Session, each.AtMs + each.Ms))],
            Steps = StepLog.Of(Steps.Where(step => !HadLostClient(step.Session, step.AtMs + step.Ms))),
        };
    }
}

public enum Phase
{
    WarmUp,
    Baseline,
    Ramp,
    Hold,
    Drain,
}

[StructLayout(LayoutKind.Auto)]
public readonly record struct Response(
    double AtMs,
    int Session,
    double Ms,
    Phase Phase = Phase.Ramp,
    Outcome Outcome = Outcome.Ok,
    int Load = 0
)
{
    /// <summary>
    /// A probe that failed has only the time of some parts. One that timed out took at least its time.
    /// </summary>
    public bool IsTimed => Outcome != Outcome.Failed;

    /// <summary>A probe that gave no answer is slow, whatever its length.</summary>
    public bool IsSlowerThan(double thresholdMs) => Outcome != Outcome.Ok || Ms > thresholdMs;
}

/// <param name="Kind">A step, a timer (a step with a name), a part of the probe, or what a client timed.</param>
public readonly record struct StepTiming(
    double AtMs,
    int Session,
    EventKind Kind,
    string Name,
    double Ms,
    Outcome Outcome = Outcome.Ok,
    string? Detail = null
)
{
    /// <summary>A timer around other steps, which are counted themselves.</summary>
    public bool IsGroup { get; init; }

    internal bool IsOfWorkload => Kind is EventKind.Step or EventKind.Timer && !IsGroup;

    /// <summary>A timeout counts as a failure.</summary>
    internal bool HasFailed => Outcome != Outcome.Ok;
}

public enum MachineRole
{
    SessionHost,
    Launcher,
    PhysicalHost,

    /// <summary>A VM as its hypervisor sees it.</summary>
    VirtualMachine,

    /// <summary>A group of machines.</summary>
    Folder,
}

public readonly record struct Sample(double AtMs, string Machine, MachineRole Role, string Metric, double Value);

/// <param name="ClockOffsetMs">How far its time of day is ahead of the controller's.</param>
public sealed record Machine(
    string Name,
    MachineRole Role,
    double ClockOffsetMs,
    IReadOnlyDictionary<string, string> Facts
);
