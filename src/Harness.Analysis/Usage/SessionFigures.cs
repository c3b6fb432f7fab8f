namespace Harness.Analysis.Usage;

/// <summary>What one session used.</summary>
/// <param name="MemoryMb">The mean of its memory.</param>
/// <param name="CpuPercent">In percent of one core, up to the capacity. A session that began later has none.</param>
public sealed record SessionFigures(
    int Session,
    int Samples,
    double? MemoryMb,
    double? PeakMemoryMb,
    double? CpuPercent
)
{
    internal static IReadOnlyList<SessionFigures> Of(IEnumerable<SessionReading> readings) =>
        [
            .. from reading in readings
            group reading by reading.Usage.Session into own
            orderby own.Key
            select new SessionFigures(
                own.Key,
                own.Count(),
                own.Average(reading => reading.Usage.MemoryMb),
                own.Max(reading => reading.Usage.MemoryMb),
                SessionReading.MeanCpuPercent(own)
            ),
        ];
}
