namespace Harness.Analysis.Holds;

/// <summary>Why a load was not held.</summary>
public enum HoldFault
{
    SlowResponses,
    MissingSessions,
    FailedSteps,
}

/// <summary>One window of a hold. Its times count from the start of the hold.</summary>
public sealed record HoldWindow(double FromMs, double ToMs, int Responses, double? SlowShare)
{
    public double? MedianMs { get; init; }

    public double? P95Ms { get; init; }

    /// <summary>The load in the middle of the window, or at its end if that is lower.</summary>
    public int? Load { get; init; }

    public int? Steps { get; init; }

    public int? FailedSteps { get; init; }

    /// <summary>The mean of the busiest session host.</summary>
    public double? CpuPercent { get; init; }

    /// <summary>The mean of the fullest session host.</summary>
    public double? MemoryPercent { get; init; }

    public double? PhysicalMemoryPercent { get; init; }

    public HoldFault? Fault { get; init; }
}
