using System.Text.Json.Serialization;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Usage;

/// <summary>What the typical user costs.</summary>
/// <param name="Sessions">How many sessions were measured.</param>
/// <param name="MeasuredMs">For how long the average session was measured.</param>
/// <param name="MemoryMb">Over every sample of every session.</param>
/// <param name="MemoryKind">Absent when the hosts count in different ways. Memory is then absent too.</param>
/// <param name="CpuPercent">The mean, of one core, up to the capacity.</param>
public sealed record UserFigures(
    int Sessions,
    double MeasuredMs,
    Spread? MemoryMb,
    MemoryKind? MemoryKind,
    double? CpuPercent
)
{
    private const double LeastMeasuredMs = 5 * 60_000;
    private const int LeastSessions = 5;
    private const double MostFailedShare = 0.01;
    private const double LeastShareWithMemory = 0.9;

    public string Answer => UsageWords.Answer(this);

    /// <summary>Why nobody should buy hardware on these figures yet.</summary>
    public string? ProvisionalBecause { get; init; }

    /// <summary>Windows forgets the CPU time of a process that has ended.</summary>
    public bool CpuIsLowerBound { get; init; }

    /// <summary>The figures on one line.</summary>
    [JsonIgnore]
    public string Brief => UsageWords.Brief(this);

    /// <summary>What the figures rest on, and what they leave out.</summary>
    [JsonIgnore]
    public string Basis => UsageWords.Basis(this);

    internal static UserFigures? Of(IReadOnlyList<SessionReading> readings, RunResult result)
    {
        if (readings.Count == 0)
            return null;

        var sessions = readings.DistinctBy(reading => reading.Usage.Session).Count();
        var kinds = readings.Select(reading => reading.Sample.MemoryKind).Distinct().ToList();
        var isOneKind = kinds.Count == 1;
        var figures = new UserFigures(
            sessions,
            readings.Sum(reading => reading.Sample.LengthMs) / sessions,
            isOneKind ? Spread.Of(readings.Select(reading => reading.Usage.MemoryMb)) : null,
            isOneKind ? kinds[0] : null,
            SessionReading.MeanCpuPercent(readings)
        );
        return figures with
        {
            CpuIsLowerBound = kinds.Contains(Protocol.Messages.MemoryKind.PrivateBytes),
            ProvisionalBecause = figures.Doubt(readings, result),
        };
    }

    private string? Doubt(IReadOnlyList<SessionReading> readings, RunResult result)
    {
        if (!result.Valid)
            return "the run is invalid";
        if (StepsFailedUpToCapacity(readings, result))
            return $"over {MostFailedShare:0%} of the steps failed, so users did not do all of their work";
        if (MemoryMb?.Count < LeastShareWithMemory * readings.Count)
            return $"memory could be read in only {MemoryMb.Count:#,0} of {Say.Count(readings.Count, "sample")}";
        if (Sessions < LeastSessions)
            return $"the samples are from only {Say.Count(Sessions, "session")}";
        if (MeasuredMs < LeastMeasuredMs)
            return $"the average session was measured for only {Say.Time(MeasuredMs)}, and memory grows with use";
        return null;
    }

    /// <summary>Timeouts past the capacity are to be expected.</summary>
    private static bool StepsFailedUpToCapacity(IEnumerable<SessionReading> readings, RunResult result)
    {
        var sessions = readings.Select(reading => reading.Usage.Session).ToHashSet();
        var saturatedAtMs = result.WhenLoadPassed(result.Capacity);
        bool Counts(StepTiming step) =>
            step.IsOfWorkload && step.AtMs < saturatedAtMs && sessions.Contains(step.Session);
        var failed = result.FailedSteps.Count(Counts);
        return failed > 0 && failed > MostFailedShare * result.Run.Steps.Count(Counts);
    }
}
