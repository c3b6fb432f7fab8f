using System.Text.RegularExpressions;
using Harness.Monitoring.Importing;

namespace Harness.Monitoring.Benchmarks;

/// <summary>What a group of fio's jobs asked of the disk, in the words of DiskSpd's profiles.</summary>
internal static partial class FioProfile
{
    /// <summary>These have one I/O in flight, whatever iodepth says.</summary>
    private static readonly string[] SynchronousEngines = ["sync", "psync", "vsync", "pvsync", "pvsync2", "mmap"];

    private static readonly string[] OtherWork =
    [
        "percentage_random",
        "random_distribution",
        "rate",
        "rate_iops",
        "thinktime",
        "latency_target",
        "sync",
        "fsync",
        "fdatasync",
        "verify",
        "buffer_compress_percentage",
        "dedupe_percentage",
    ];

    public static string Of(List<FioJob> jobs)
    {
        if (jobs.Exists(HidesItsWork))
        {
            var names = string.Join(", ", jobs.Select(job => job.Name).Distinct());
            return $"{TestImport.UnknownProfile} ({names})";
        }

        var alike = jobs.GroupBy(job => Describe(job, threads: 1));
        var profiles = alike.Select(same => Describe(same.First(), ThreadsOf([.. same], jobs.Count)));
        return string.Join(" + ", profiles.Order(StringComparer.Ordinal));
    }

    /// <summary>Without group_reporting, each of numjobs has an entry of its own.</summary>
    private static int ThreadsOf(List<FioJob> alike, int entries) => entries == 1 ? CopiesOf(alike[0]) : alike.Count;

    private static int CopiesOf(FioJob job) => int.TryParse(job.Option("numjobs"), out var count) ? count : 1;

    /// <summary>A group of unlike jobs is reported with the options of only one of them.</summary>
    private static bool HidesItsWork(FioJob job)
    {
        var hasOtherName = job.Option("name") is { } name && name != job.Name;
        var longestMs = job.Flows.Select(flow => flow.RuntimeMs).DefaultIfEmpty().Max();
        var hasMoreThreads = longestMs >= 100 && job.ThreadTimeMs > longestMs * (CopiesOf(job) + 0.5);
        var isReplay = job.Option("read_iolog") is not null;
        return !job.HasOptions || hasOtherName || hasMoreThreads || isReplay;
    }

    private static string Describe(FioJob job, int threads)
    {
        var pattern = job.Option("rw", "readwrite") ?? "read";
        var isRandom = pattern.StartsWith("rand", StringComparison.Ordinal);
        var engine = job.Option("ioengine");
        // The default engine is synchronous on Linux, and not on Windows.
        var isSynchronous = engine is null ? job.StayedAtDepthOne : SynchronousEngines.Contains(engine);
        var depth = isSynchronous ? "1" : job.Option("iodepth") ?? "1";
        var isDirect = job.Option("direct") is "1" or "" || job.Option("buffered") is "0";
        var order = isRandom ? "random" : "sequential";

        string?[] parts =
        [
            $"{BlockOf(job)} {order}",
            WritesOf(job, isRandom ? pattern["rand".Length..] : pattern),
            $"Q{depth} T{threads}",
            engine ?? "default engine",
            isDirect ? null : "cached",
            .. OtherWork.Where(name => job.Option(name) is not null).Select(name => $"{name}={job.Option(name)}"),
        ];
        return string.Join(", ", parts.OfType<string>());
    }

    private static string WritesOf(FioJob job, string pattern) =>
        pattern switch
        {
            "read" => "0% writes",
            "write" => "100% writes",
            "rw" or "readwrite" => $"{WriteShareOf(job)}% writes",
            _ => pattern,
        };

    private static string WriteShareOf(FioJob job)
    {
        var writes = job.Option("rwmixwrite");
        var reads = job.Option("rwmixread");
        if (reads is null)
            return writes ?? "50";

        var rest = int.TryParse(reads, out var share) ? $"{100 - share}" : $"100-{reads}";
        return writes is null || writes == rest ? rest : $"{rest} or {writes}";
    }

    private static string BlockOf(FioJob job)
    {
        var text = job.Option("bssplit") ?? job.Option("bsrange", "blocksize_range") ?? job.Option("bs", "blocksize");
        var size = Size().Match(text ?? "4k");
        if (!size.Success)
            return text!;

        var kilobytes = size.Groups[2].Value.ToUpperInvariant() switch
        {
            "K" => 1,
            "M" => 1024,
            _ => 1.0 / 1024,
        };
        return $"{double.Parse(size.Groups[1].Value) * kilobytes}K";
    }

    [GeneratedRegex("^([0-9]{1,12})([KkMm]?)[Bb]?$")]
    private static partial Regex Size();
}
