using System.Numerics;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using Harness.Protocol.Workloads;
using Harness.Workloads.Steps;

namespace Harness.Workloads.Benchmarks;

/// <summary>
/// A score is rounds of fixed work in a second. Each piece of work keeps its result, so none can be skipped.
/// </summary>
internal static class CpuBenchmarks
{
    private const uint Seed = 88675123;

    public static IEnumerable<(string, double)> All(Benchmark benchmark)
    {
        (string Name, Func<Action> Prepare)[] tests =
        [
            ("integer", Integers),
            ("floating_point", Floats),
            ("prime", Primes),
            ("compression", Compression),
            ("encryption", Encryption),
            ("sorting", Sorting),
            ("vector", Vectors),
        ];
        return tests
            .Select(test => ($"cpu_{test.Name}_score", benchmark.Rate(test.Prepare, Environment.ProcessorCount)))
            .Append(("cpu_single_thread_score", benchmark.Rate(Mixed)));
    }

    public static Action Mixed()
    {
        var step = new ComputeStep(new Compute { Rounds = 1 });
        return () => step.Run(default);
    }

    private static Action Integers()
    {
        var kept = 1u;
        return () =>
        {
            var state = Seed;
            var sum = kept;
            for (var i = 0; i < 100_000; i++)
                sum = (sum * 31) + (FixedText.Next(ref state) % ((sum & 0xFFFF) + 1));

            kept = sum;
        };
    }

    private static Action Floats()
    {
        var kept = 1.0;
        return () =>
        {
            var x = kept;
            for (var i = 1; i <= 100_000; i++)
                x = Math.Sqrt((x * x) + 1.5) / (1 + (1.0 / i)) * 0.9;

            kept = x;
        };
    }

    /// <summary>The sieve of Eratosthenes, which strikes out the multiples of each prime.</summary>
    private static Action Primes()
    {
        var struck = new bool[1_000_000];
        return () =>
        {
            Array.Clear(struck);
            for (var prime = 2; prime * prime < struck.Length; prime++)
            {
                for (var multiple = prime * prime; !struck[prime] && multiple < struck.Length; multiple += prime)
                    struck[multiple] = true;
            }
        };
    }

    private static Action Compression() =>
        () => new CompressStep(new Compress { Size = 64 << 10, Level = CompressLevel.High }).Run(default);

    private static Action Encryption()
    {
        var plain = new byte[1 << 20];
        var encrypted = new byte[1 << 20];
        var tag = new byte[16];
        return () =>
        {
            using var cipher = new AesGcm(SHA256.HashData(encrypted), tag.Length);
            cipher.Encrypt(tag[..12], plain, encrypted, tag);
        };
    }

    private static Action Sorting()
    {
        var state = Seed;
        var sorted = new uint[20_000];
        var unsorted = Array.ConvertAll(sorted, _ => FixedText.Next(ref state));
        return () =>
        {
            unsorted.CopyTo(sorted, 0);
            Array.Sort(sorted);
        };
    }

    private static Action Vectors()
    {
        var table = new float[4096];
        return () =>
        {
            var vectors = MemoryMarshal.Cast<float, Vector<float>>(table.AsSpan());
            for (var pass = 0; pass < 1000; pass++)
            {
                foreach (ref var vector in vectors)
                    vector = (vector * 0.5f) + Vector<float>.One;
            }
        };
    }
}
