using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Logging;

namespace Harness.Control.Running;

/// <summary>
/// Tries each step of a clean-up. One that throws or hangs is logged and remembered, and the next goes on.
/// </summary>
internal sealed class CleanUp(TimeProvider time)
{
    public const string FindingId = "clean-up-failed";

    private static readonly TimeSpan UsualLimit = TimeSpan.FromMinutes(2);

    private readonly List<string> _problems = [];

    /// <summary>Carries out the step of that name.</summary>
    public Func<string, Func<Task>, Task> Perform { get; init; } = (_, work) => work();

    /// <summary>A sentence for each step that failed.</summary>
    public IReadOnlyList<string> Problems
    {
        get
        {
            lock (_problems)
                return [.. _problems];
        }
    }

    /// <summary>Null while every step has worked. The measuring was over, so it is only a warning.</summary>
    public Finding? Finding
    {
        get
        {
            var problems = Problems;
            if (problems.Count == 0)
                return null;

            return Finding.Warning(
                FindingId,
                string.Join(' ', problems),
                "The figures are not affected. See that no session, client or file of this run is left. "
                    + "logs/controller.log has the details."
            );
        }
    }

    /// <param name="step">What is done, to follow "failed while", such as "stopping the launcher".</param>
    public Task TryAsync(string step, Action work)
    {
        Task WorkAsync()
        {
            work();
            return Task.CompletedTask;
        }

        return TryAsync(step, WorkAsync);
    }

    /// <param name="step">What is done, to follow "failed while", such as "stopping the launcher".</param>
    /// <param name="limit">After this, the step is left to itself.</param>
    public async Task TryAsync(string step, Func<Task> work, TimeSpan? limit = null)
    {
        var allowed = limit ?? UsualLimit;
        using var deadline = new CancellationTokenSource(allowed, time);
        try
        {
            // On another thread, so that the limit holds for work that blocks, too.
            await Task.Run(() => Perform(step, work)).WaitAsync(deadline.Token);
        }
        catch (OperationCanceledException) when (deadline.IsCancellationRequested)
        {
            Note($"The clean-up gave up {step} after {Say.Time(allowed.TotalMilliseconds)}.");
        }
        catch (Exception error)
        {
            Note(step, error);
        }
    }

    public void Note(string step, Exception error)
    {
        Logs.Controller.Fault(error, $"The clean-up failed while {step}.");
        Remember($"The clean-up failed while {step}: {error.Message.TrimEnd('.')}.");
    }

    /// <param name="problem">A whole sentence.</param>
    public void Note(string problem)
    {
        Logs.Controller.Warn(problem);
        Remember(problem);
    }

    private void Remember(string problem)
    {
        // One cause can fail in every session, and the log has them all. The latest is always kept, since it may say
        // that the agents' key was left on the disk.
        const int MostProblems = 8;
        lock (_problems)
        {
            if (_problems.Count == MostProblems)
                _problems.RemoveAt(MostProblems / 2);
            _problems.Add(Secrets.Hide(problem));
        }
    }
}
