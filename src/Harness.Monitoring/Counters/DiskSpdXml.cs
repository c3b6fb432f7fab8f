using System.Xml.Linq;
using Harness.Protocol.Messages;
using static Harness.Monitoring.Counters.DiskSpdTest;

namespace Harness.Monitoring.Counters;

/// <summary>One report of DiskSpd as XML.</summary>
internal static class DiskSpdXml
{
    public static IEnumerable<DiskSpdTest> Read(XElement root)
    {
        var machine = root.Element("System")?.Element("ComputerName")?.Value;
        var parameters = root.Descendants("TimeSpans").Elements().ToList();
        var date = DateOf(root.Element("System")?.Element("RunTime")?.Value);
        return root.Elements("TimeSpan")
            .Select((results, i) => TestOf(machine, parameters.ElementAtOrDefault(i), results) with { Date = date });
    }

    private static DiskSpdTest TestOf(string? machine, XElement? parameters, XElement results)
    {
        var seconds = NumberIn(results, "TestTimeSeconds");
        double? Rate(string name) =>
            results.Elements("Thread").Elements("Target").Elements(name).Sum(count => Number(count.Value) ?? double.NaN)
            / seconds;

        var depthOfPool = NumberIn(results, "RequestCount");
        var targets = parameters?.Descendants("Target").Select(target => TargetOf(target, depthOfPool)) ?? [];
        var latency = results.Element("Latency");
        var p95 = latency?.Elements("Bucket").FirstOrDefault(bucket => NumberIn(bucket, "Percentile") == 95);
        return new DiskSpdTest(
            machine,
            ProfileOf(targets, NumberIn(results, "ThreadCount")),
            [
                (Metrics.DiskSpdIops, "IOCount", Rate("IOCount")),
                (Metrics.DiskSpdThroughput, "BytesCount", Rate("BytesCount") / (1 << 20)),
                (Metrics.DiskSpdReadIops, "ReadCount", Rate("ReadCount")),
                (Metrics.DiskSpdWriteIops, "WriteCount", Rate("WriteCount")),
                (Metrics.DiskSpdLatency, "AverageTotalMilliseconds", NumberIn(latency, "AverageTotalMilliseconds")),
                (Metrics.DiskSpdLatency95, "TotalMilliseconds", NumberIn(p95, "TotalMilliseconds")),
            ]
        );
    }

    private static DiskSpdTarget TargetOf(XElement target, double? depthOfPool)
    {
        bool Says(string name) => "true".Equals(target.Element(name)?.Value, StringComparison.OrdinalIgnoreCase);
        return new DiskSpdTarget(
            NumberIn(target, "BlockSize"),
            NumberIn(target, "RandomRatio") ?? (target.Element("Random") is null ? 0 : 100),
            NumberIn(target, "WriteRatio") ?? 0,
            depthOfPool > 0 ? depthOfPool : NumberIn(target, "RequestCount")
        )
        {
            IsCached = !Says("DisableOSCache") && !Says("DisableAllCache"),
            UsesWriteCache = !Says("WriteThrough") && !Says("DisableAllCache"),
            IsRateLimited = NumberIn(target, "Throughput") > 0,
        };
    }

    private static double? NumberIn(XElement? parent, string name) => Number(parent?.Element(name)?.Value);
}
