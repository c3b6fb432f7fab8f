using System.Collections.Immutable;
using Harness.Analysis;
using Harness.Analysis.Results;
using Harness.Analysis.Steering;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>Analyses the stored run while it grows, so that what steers the ramp is what the report will say.</summary>
/// <param name="estimate">Reads the run, and gives its results so far.</param>
internal sealed class RunWatcher(Func<RunResult> estimate, int planned, RunClock clock)
{
    /// <summary>The watcher rests this many times as long as it worked, which keeps it at 2% of a core.</summary>
    private const double RestFactor = 50;

    private const double ShortestRestMs = 1000;

    /// <summary>
    /// However long it worked, it looks at least this many times in the time that the run has taken so far.
    /// </summary>
    private const int LeastLooksPerRun = 10;

    /// <summary>
    /// When the disk is in trouble, the writer meets the same fault within this many reads, and names it better.
    /// </summary>
    private const int MostFailedReads = 5;

    private static readonly TimeSpan LookLimit = TimeSpan.FromMinutes(10);

    private readonly TaskCompletionSource _firstLook = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private int _failedReads;

    public RunStatus? Status { get; private set; }

    public bool PastSaturation { get; private set; }

    /// <summary>The numbers of the sessions that made no progress at the latest look.</summary>
    public IReadOnlySet<int> Silent { get; private set; } = ImmutableHashSet<int>.Empty;

    /// <summary>Ends once there is a <see cref="Status"/>.</summary>
    public Task FirstLook => _firstLook.Task;

    public async Task WatchAsync(CancellationToken done)
    {
        // The first round is mostly compiling, and says nothing of what the next will cost.
        var lastCostMs = 0.0;
        while (!done.IsCancellationRequested)
        {
            var costMs = await TimeLookAsync();
            var usualCostMs = Math.Min(costMs, lastCostMs);
            lastCostMs = costMs;

            var restMs = Math.Min(RestFactor * usualCostMs, clock.NowMs / LeastLooksPerRun);
            var rest = TimeSpan.FromMilliseconds(Math.Max(ShortestRestMs, restMs));
            await Task.Delay(rest, clock.Time, done).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    /// <returns>The milliseconds that it took.</returns>
    private async Task<double> TimeLookAsync()
    {
        var startMs = clock.NowMs;
        var look = Task.Run(Look);
        var isDone = await clock.WaitAsync(look, LookLimit, CancellationToken.None);
        if (!isDone)
            throw new TimeoutException($"their analysis was not done after {Say.Time(LookLimit.TotalMilliseconds)}");

        await look;
        return clock.NowMs - startMs;
    }

    private void Look()
    {
        try
        {
            var soFar = estimate();
            _failedReads = 0;
            PastSaturation = StopRules.IsPastSaturation(soFar);
            Silent = soFar.Activity!.QuietAtEnd;
            Status = RunStatus.Of(soFar, planned);
            _firstLook.TrySetResult();
        }
        catch (BadInputException error) when (_failedReads < MostFailedReads)
        {
            _failedReads++;
            Logs.Controller.Warn($"The run could not be read for its status. {error.Message}");
        }
    }
}
