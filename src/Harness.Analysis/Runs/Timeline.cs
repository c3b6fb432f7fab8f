namespace Harness.Analysis.Runs;

public enum RunEnd
{
    /// <summary>Still going, or its controller was killed.</summary>
    Unfinished,
    Completed,
    Saturated,
    Interrupted,
    Failed,

    /// <summary>Every single-user desktop was taken before the host saturated.</summary>
    PoolExhausted,
}

/// <summary>When each phase began, if it did.</summary>
public sealed record Timeline
{
    public double? RampMs { get; init; }

    public double? HoldMs { get; init; }

    public double? DrainMs { get; init; }

    /// <summary>The last moment of which anything is known.</summary>
    public double EndMs { get; init; }

    public RunEnd End { get; init; }

    /// <summary>The controller's own use of one core, from the start of the ramp to the drain.</summary>
    public double? ControllerCpuPercent { get; init; }

    /// <summary>The logical CPUs that the controller could run on. Runs of format 1 do not have it.</summary>
    public int? ControllerCpus { get; init; }

    /// <summary>Absent unless the test is a dwell.</summary>
    public DwellCourse? Dwell { get; init; }

    public double MeasuredUntilMs => DrainMs ?? EndMs;

    public Phase PhaseAt(double ms)
    {
        if (ms >= DrainMs)
            return Phase.Drain;
        if (ms >= HoldMs)
            return Phase.Hold;
        return ms >= RampMs ? Phase.Ramp : Phase.Baseline;
    }
}
