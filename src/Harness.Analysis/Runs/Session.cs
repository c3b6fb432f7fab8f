using Harness.Analysis.Logons;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Runs;

public sealed record Session(int Number, string User, string Launcher, double DueMs, double LaunchedMs)
{
    public string? Host { get; init; }

    /// <summary>Absent too when the client cannot tell.</summary>
    public double? ConnectedMs { get; init; }

    /// <summary>When its agent checked in.</summary>
    public double? StartedMs { get; init; }

    public double? ReadyMs { get; init; }

    public double? EndedMs { get; init; }

    public SessionEnd? End { get; init; }

    public string? Detail { get; init; }

    /// <summary>
    /// When it finished a step, a probe or a stretch of thinking, in order. Of a stored run, only the first, the last
    /// and those around each silence are exact.
    /// </summary>
    public IReadOnlyList<double> ProgressMs { get; init; } = [];

    /// <summary>When it stayed logged on without working, in order. It goes on making progress meanwhile.</summary>
    public IReadOnlyList<Pause> Pauses { get; init; } = [];

    /// <summary>What the launcher did before it started the client, from the launch on.</summary>
    public IReadOnlyList<LogonPart> Stages { get; init; } = [];

    /// <summary>Its logon as the host saw it.</summary>
    public Logon? Breakdown { get; init; }

    /// <summary>Absent when its client cannot tell.</summary>
    public Received? Received { get; init; }

    public double? AgentCpuPercent { get; init; }

    public double? AgentMemoryMb { get; init; }

    public bool FailedToLogOn =>
        End
            is SessionEnd.Rejected
                or SessionEnd.LauncherFailed
                or SessionEnd.Refused
                or SessionEnd.TimedOut
                or SessionEnd.BrokerRefused
                or SessionEnd.Misconfigured
                or SessionEnd.Unlicensed
                or SessionEnd.WrongUser
                or SessionEnd.AgentUnfit
                or SessionEnd.Blocked;

    public double? ConnectMs => ConnectedMs - LaunchedMs;

    public double? SessionStartMs => StartedMs - (ConnectedMs ?? LaunchedMs);

    public double? WorkloadReadyMs => ReadyMs - StartedMs;

    public double? LogonMs => ReadyMs - LaunchedMs;
}

/// <param name="ToMs">Absent when the session was not resumed.</param>
public readonly record struct Pause(double FromMs, double? ToMs = null);

/// <summary>What a client had got from its host by some time.</summary>
public sealed record Received(double AtMs = 0, string? Codec = null, double Frames = 0, double Bytes = 0)
{
    public IReadOnlyList<FrameGap> Gaps { get; init; } = [];
}

/// <summary>A time in which a client is known to have got no frame.</summary>
public sealed record FrameGap(double FromMs, double ToMs);
