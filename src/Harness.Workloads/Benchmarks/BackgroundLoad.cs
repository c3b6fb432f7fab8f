using Harness.Protocol.Messages;

namespace Harness.Workloads.Benchmarks;

/// <summary>Keeps every CPU, or the disk, busy beside the benchmarks.</summary>
internal sealed class BackgroundLoad : IDisposable
{
    private const int DiskThreads = 4;

    private readonly UncachedFile? _file;
    private readonly Task[] _threads;
    private volatile bool _isOver;

    public BackgroundLoad(BenchOrder order)
    {
        _file = order.Beside == BenchLoad.Disk ? new UncachedFile(order) : null;
        var threads = order.Beside switch
        {
            BenchLoad.Cpu => Environment.ProcessorCount,
            BenchLoad.Disk => DiskThreads,
            _ => 0,
        };
        _threads = [.. Enumerable.Range(0, threads).Select(WorkOf).Select(StartRepeating)];
    }

    public void Dispose()
    {
        _isOver = true;
        using (_file)
            Task.WhenAll(_threads).GetAwaiter().GetResult();
    }

    /// <summary>On the disk, every second thread writes and the others read.</summary>
    private Action WorkOf(int thread) =>
        _file?.Access(DiskBenchmarks.Small, writes: thread % 2 == 0, atRandom: true) ?? CpuBenchmarks.Mixed();

    private Task StartRepeating(Action work) =>
        Task.Factory.StartNew(
            () => Repeat(work),
            CancellationToken.None,
            TaskCreationOptions.LongRunning,
            TaskScheduler.Default
        );

    private void Repeat(Action work)
    {
        while (!_isOver)
            work();
    }
}
