using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Usage;

/// <summary>One session's part of one sample.</summary>
internal readonly record struct SessionReading(UsageSample Sample, SessionUsage Usage, bool IsUpToCapacity)
{
    public static List<SessionReading> AllOf(RunResult result)
    {
        var saturatedAtMs = result.WhenLoadPassed(result.Capacity);
        return
        [
            .. from sample in result.Usage
            from usage in sample.Sessions
            select new SessionReading(sample, usage, sample.AtMs <= saturatedAtMs),
        ];
    }

    /// <summary>Past the capacity each user gets less CPU than it asks for, so those readings are left out.</summary>
    public static double? MeanCpuPercent(IEnumerable<SessionReading> readings)
    {
        var counted = readings.Where(reading => reading.IsUpToCapacity).ToList();
        if (counted.Count == 0)
            return null;

        var totalMs = counted.Sum(reading => reading.Sample.LengthMs);
        return counted.Sum(reading => reading.Usage.CpuPercent * reading.Sample.LengthMs) / totalMs;
    }
}
