using Harness.Analysis.Live;
using Harness.Logging;

namespace Harness.Control.Live;

/// <summary>The one status of a <c>run</c> command. Any thread may change it, or wait for a change.</summary>
public sealed class LiveBoard(string name, TimeProvider time)
{
    private readonly object _gate = new();
    private readonly long _began = time.GetTimestamp();
    private LiveStatus _status = new(name) { WaitsFor = "Checking the path to the target" };
    private TaskCompletionSource _changed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private TimeSpan _changedAfter;

    public LiveStatus Status
    {
        get
        {
            lock (_gate)
            {
                var elapsed = time.GetElapsedTime(_began);
                var age = elapsed - _changedAfter;
                return _status with { ElapsedMs = elapsed.TotalMilliseconds, AgeMs = age.TotalMilliseconds };
            }
        }
    }

    public void Show(RunNow run) => Change(status => status with { Run = run, WaitsFor = null });

    public void Show(ExperimentNow experiment) => Change(status => status with { Experiment = experiment });

    public void EndRun() => Change(status => status with { Run = null, WaitsFor = "Analysing the run" });

    /// <param name="line">A line of the terminal's progress. It is shown only between runs.</param>
    public void Tell(string line) =>
        Change(status =>
            status.Run is null && status.End is null ? status with { WaitsFor = Secrets.Hide(line.Trim()) } : status
        );

    public void End(Ending ending) => Change(status => status with { End = ending, Run = null, WaitsFor = null });

    /// <summary>
    /// Waits for a status after the one with this number. It ends at once when there is one, or the status is final.
    /// </summary>
    internal Task ChangeAfter(long sequence)
    {
        lock (_gate)
            return _status.Sequence != sequence || _status.End is not null ? Task.CompletedTask : _changed.Task;
    }

    private void Change(Func<LiveStatus, LiveStatus> change)
    {
        lock (_gate)
        {
            _status = change(_status) with { Sequence = _status.Sequence + 1 };
            _changedAfter = time.GetElapsedTime(_began);
            _changed.SetResult();
            _changed = new(TaskCreationOptions.RunContinuationsAsynchronously);
        }
    }
}
