using Harness.Protocol.Messages;

namespace Harness.Workloads.Benchmarks;

internal static class DiskBenchmarks
{
    // The sizes of a request, in bytes.
    public const int Small = 4096;
    public const int Large = 1 << 20;

    private const int RandomThreads = 4;

    public static IEnumerable<(string, double)> All(Benchmark benchmark, BenchOrder order)
    {
        (string Name, int Size, int Threads)[] patterns =
        [
            ("sequential", Large, 1),
            ("sequential_4k", Small, 1),
            ("random_4k", Small, RandomThreads),
        ];

        using var file = new UncachedFile(order);
        foreach (var (pattern, size, threads) in patterns)
        {
            foreach (var writes in new[] { false, true })
            {
                var direction = writes ? "write" : "read";
                var name = $"disk_{pattern}_{direction}";
                var iops = benchmark.Rate(() => file.Access(size, writes, atRandom: threads > 1), threads);
                yield return ($"{name}_iops", iops);
                yield return ($"{name}_throughput", iops * size / Large);
            }
        }
    }
}
