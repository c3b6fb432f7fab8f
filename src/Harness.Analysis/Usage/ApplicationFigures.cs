using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Usage;

/// <summary>What all processes with one name use, for one user who has the application open.</summary>
/// <param name="OpenPercent">For how much of the time the average user has it open.</param>
/// <param name="PeakMemoryMb">The highest mean over a host's users. One user's own peak is not known.</param>
/// <param name="CpuPercent">In percent of one core, up to the capacity.</param>
public sealed record ApplicationFigures(
    string Name,
    double OpenPercent,
    double? MemoryMb,
    double? PeakMemoryMb,
    double? CpuPercent
)
{
    /// <summary>In order of what they add to the average user's memory, with "other" last.</summary>
    internal static IReadOnlyList<ApplicationFigures> Of(RunResult result)
    {
        var saturatedAtMs = result.WhenLoadPassed(result.Capacity);
        var allUsers = result.Usage.Sum(sample => (double)sample.TestUsers);
        var readings = result.Usage.SelectMany(sample =>
            sample.Applications.Select(usage => new Reading(sample, usage))
        );

        ApplicationFigures OfApplication(IGrouping<string, Reading> own) =>
            new(
                own.Key,
                OpenPercent: 100 * own.Sum(reading => reading.Usage.Users) / allUsers,
                MemoryMb: MeanMemoryMb(own),
                PeakMemoryMb: own.Max(reading => reading.Usage.MemoryMb / reading.Usage.Users),
                CpuPercent: MeanCpuPercent(own.Where(reading => reading.Sample.AtMs <= saturatedAtMs))
            );

        return readings
            .GroupBy(reading => reading.Usage.Name)
            .Select(OfApplication)
            .OrderBy(application => application.Name == Metrics.OtherApplications)
            .ThenByDescending(application => application.MemoryMb * application.OpenPercent)
            .ThenByDescending(application => application.CpuPercent)
            .ToList();
    }

    private static double? MeanMemoryMb(IEnumerable<Reading> readings)
    {
        var known = readings.Select(reading => reading.Usage).Where(usage => usage.MemoryMb is not null).ToList();
        return known.Count == 0 ? null : known.Sum(usage => usage.MemoryMb) / known.Sum(usage => usage.Users);
    }

    private static double? MeanCpuPercent(IEnumerable<Reading> readings)
    {
        var known = readings.Where(reading => reading.Usage.CpuPercent is not null).ToList();
        if (known.Count == 0)
            return null;

        var openMs = known.Sum(reading => reading.Usage.Users * reading.Sample.LengthMs);
        return known.Sum(reading => reading.Usage.CpuPercent * reading.Sample.LengthMs) / openMs;
    }

    private readonly record struct Reading(UsageSample Sample, ApplicationUsage Usage);
}
