using System.Globalization;
using Harness.Analysis;

namespace Harness.Monitoring.Counters;

/// <summary>One time span of DiskSpd.</summary>
/// <param name="Profile">What it asked of the disk. Null when the results do not say.</param>
/// <param name="Figures">The first is the IOPS, which every finished test has.</param>
internal sealed record DiskSpdTest(
    string? Machine,
    string? Profile,
    (string Metric, string Source, double? Value)[] Figures
)
{
    /// <summary>The flags of its command line, which tell tests apart when their profile is not known.</summary>
    public string Flags { get; init; } = "";

    public DateTimeOffset? Date { get; init; }

    public bool IsFinished => Figures is [{ Value: { } iops }, ..] && double.IsFinite(iops);

    public string Instance => Profile ?? (Flags is "" ? "unknown profile" : $"unknown profile ({Flags})");

    public static double? Number(string? text) =>
        double.TryParse(text?.Replace(',', '.'), NumberStyles.Float, null, out var number) ? number : null;

    public static DateTimeOffset? DateOf(string? text)
    {
        var isDate = DateTimeOffset.TryParseExact(
            text?.Trim(),
            "yyyy/M/d H:m:s 'UTC'",
            null,
            DateTimeStyles.AssumeUniversal,
            out var date
        );
        return isDate ? date : null;
    }

    /// <returns>Null unless the profile of each target is known.</returns>
    public static string? ProfileOf(IEnumerable<DiskSpdTarget> targets, double? threads)
    {
        var profiles = targets.Select(target => target.Describe(threads)).Distinct().ToList();
        return profiles.Count == 0 || profiles.Contains(null) ? null : string.Join(" + ", profiles);
    }
}

/// <summary>What a test asked of one file or disk. What the results do not say is null.</summary>
internal sealed record DiskSpdTarget(double? BlockBytes, double? RandomPercent, double? WritePercent, double? Depth)
{
    /// <summary>Windows' own cache, which makes it a test of memory.</summary>
    public bool IsCached { get; init; }

    public bool UsesWriteCache { get; init; }

    public bool IsRateLimited { get; init; }

    public string? Describe(double? threads)
    {
        if (BlockBytes is null || RandomPercent is null || WritePercent is null)
            return null;

        var order = RandomPercent switch
        {
            0 => "sequential",
            100 => "random",
            _ => $"{RandomPercent}% random",
        };
        string?[] parts =
        [
            $"{Say.Number(BlockBytes / 1024)}K {order}",
            $"{WritePercent}% writes",
            $"Q{Say.Number(Depth)} T{Say.Number(threads)}",
            IsCached ? "cached" : null,
            UsesWriteCache && WritePercent > 0 ? "no write-through" : null,
            IsRateLimited ? "rate-limited" : null,
        ];
        return string.Join(", ", parts.OfType<string>());
    }
}
