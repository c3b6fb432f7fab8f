using Harness.Analysis.Findings;
using Harness.Logging;

namespace Harness.Control.Running;

/// <summary>
/// Owns the background tasks of one run. Each fault is logged, and the first becomes the reason to end the run.
/// </summary>
/// <remarks>A task's name says what it does, to follow "failed while", such as "showing progress".</remarks>
internal sealed class RunTasks(CleanUp cleanUp)
{
    public const string FailureId = "controller-failed";

    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(30);

    private readonly List<(string Name, Task Task)> _started = [];
    private volatile Finding? _failure;
    private volatile bool _isMeasuringOver;

    public Finding? Failure => _failure;

    public CleanUp CleanUp => cleanUp;

    public static Finding Describe(string name, Exception error) =>
        Finding.Error(
            FailureId,
            Secrets.Hide($"The controller failed while {name}: {error.Message.TrimEnd('.')}."),
            "This is a fault in vdi-harness, and says nothing about the host. "
                + "Run again, and send us the file that `vdi-harness diagnose` makes of this run."
        );

    /// <summary>
    /// Starts work that the run's figures rest on, so that its fault makes the run invalid whenever it comes.
    /// </summary>
    public void StartVital(string name, Func<Task> work) =>
        _started.Add((name, ObserveAsync(name, Task.Run(work), Fail)));

    public void Start(string name, Func<Task> work) => _started.Add((name, FollowAsync(name, Task.Run(work))));

    /// <summary>Observes a task that the caller has started, and will wait for.</summary>
    /// <returns>A task that ends with it, and never faults.</returns>
    public Task FollowAsync(string name, Task task) => ObserveAsync(name, task, FailIfMeasuring);

    public void Fail(string name, Exception error)
    {
        Logs.Controller.Fault(error, $"The controller failed while {name}.");
        _ = Interlocked.CompareExchange(ref _failure, Describe(name, error), null);
    }

    /// <summary>Once the measuring is over, the fault is one of the clean-up, and the run stays valid.</summary>
    public void FailIfMeasuring(string name, Exception error)
    {
        if (_isMeasuringOver)
            cleanUp.Note(name, error);
        else
            Fail(name, error);
    }

    public void EndMeasuring() => _isMeasuringOver = true;

    /// <summary>Waits for what was started, which must have been told to end.</summary>
    public async Task WaitForAllAsync()
    {
        foreach (var (name, task) in _started)
            await cleanUp.TryAsync(name, () => task, StopLimit);
    }

    private static async Task ObserveAsync(string name, Task task, Action<string, Exception> fail)
    {
        try
        {
            await task;
        }
        catch (Exception error)
        {
            fail(name, error);
        }
    }
}
