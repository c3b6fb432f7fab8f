using Harness.Analysis;
using Harness.Control.Storage;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>Analyses the stored run while it grows, so that what steers the ramp is what the report will say.</summary>
internal sealed class RunWatcher(string folder, int planned, RunClock clock, Action<RunStatus> show)
{
    /// <summary>It rests this many times as long as it worked, which keeps it at 2% of a core, but never over a tenth of the run so far.</summary>
    private const double Rest = 50;

    public RunStatus? Status { get; private set; }

    public bool PastSaturation { get; private set; }

    public async Task WatchAsync(CancellationToken done)
    {
        // The first round is mostly compiling, and says nothing of what the next will cost.
        for (var lastCostMs = 0.0; !done.IsCancellationRequested; )
        {
            var start = clock.NowMs;
            Look();
            var costMs = clock.NowMs - start;
            var pause = TimeSpan.FromMilliseconds(
                Math.Max(1000, Math.Min(Rest * Math.Min(costMs, lastCostMs), clock.NowMs / 10))
            );
            lastCostMs = costMs;
            await Task.Delay(pause, clock.Time, done).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private void Look()
    {
        try
        {
            var soFar = RunAnalysis.Estimate(RunReader.Read(folder, withLogs: false));
            PastSaturation = StopRules.IsPastSaturation(soFar);
            show(Status = RunStatus.Of(soFar, planned));
        }
        catch (BadInputException)
        {
            // The disk is in trouble. The writer meets the same fault and ends the run with it.
        }
    }
}
