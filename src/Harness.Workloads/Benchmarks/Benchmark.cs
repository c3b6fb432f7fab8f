using System.Diagnostics;
using Harness.Protocol.Messages;

namespace Harness.Workloads.Benchmarks;

/// <summary>One round of micro-benchmarks. Each figure's name ends in its unit.</summary>
public sealed class Benchmark(BenchOrder order)
{
    /// <param name="application">A program that starts and exits.</param>
    /// <param name="skipped">Gets why a figure cannot be measured here.</param>
    public IEnumerable<(string Name, double Value)> Run(IReadOnlyList<string> application, Action<string> skipped)
    {
        using var load = new BackgroundLoad(order);
        foreach (var group in order.Groups)
        {
            var figures = group switch
            {
                BenchGroup.Syscall => KernelBenchmarks.SystemCalls(this),
                BenchGroup.Registry => KernelBenchmarks.Registry(this, skipped),
                BenchGroup.Process => KernelBenchmarks.ProcessStart(this, application),
                BenchGroup.Cpu => CpuBenchmarks.All(this),
                _ => DiskBenchmarks.All(this, order),
            };
            foreach (var figure in figures)
                yield return figure;
        }
    }

    /// <summary>How often a fixed piece of work is done in a second, by all threads together.</summary>
    /// <param name="prepare">Gives each thread its own work. The first round of that is not timed.</param>
    internal double Rate(Func<Action> prepare, int threads = 1)
    {
        using var together = new Barrier(threads);
        var works = Enumerable.Range(0, threads).Select(_ => prepare()).ToList();
        works.ForEach(work => work());

        double RateOfThread(Action work)
        {
            together.SignalAndWait();
            var clock = Stopwatch.StartNew();
            var rounds = 0L;
            for (; clock.Elapsed < order.Each; rounds++)
                work();
            return rounds / clock.Elapsed.TotalSeconds;
        }

        var rates = works.ConvertAll(work =>
            Task.Factory.StartNew(
                () => RateOfThread(work),
                CancellationToken.None,
                TaskCreationOptions.LongRunning,
                TaskScheduler.Default
            )
        );
        return Task.WhenAll(rates).GetAwaiter().GetResult().Sum();
    }

    /// <summary>The mean time of one round of the work, on one thread.</summary>
    internal double Ms(Action work) => 1000 / Rate(() => work);
}
