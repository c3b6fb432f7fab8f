using Harness.Analysis.Live;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Control.Running;

/// <summary>What runs need from the program around them.</summary>
/// <param name="Say">Shows a line of progress between runs.</param>
/// <param name="Watch">Shows a run's progress while it carries the run out.</param>
/// <param name="Finished">Gets each run's results and folder, as soon as it is over.</param>
public sealed record RunContext(
    TimeProvider Time,
    Interruption Interruption,
    Action<string> Say,
    Func<Func<Action<RunStatus>, Task<Run>>, Task<Run>> Watch,
    Action<RunResult, string> Finished
)
{
    /// <summary>Sessions that the test accounts still have are logged off, and do not stop the run.</summary>
    public bool LogOffLeftovers { get; init; }

    /// <summary>Is told of each change in an experiment's progress.</summary>
    public Action<ExperimentNow>? ShowExperiment { get; init; }

    /// <summary>
    /// Is told at once what a run waits for. <see cref="Say"/> hears of it only when that takes long.
    /// </summary>
    public Action<string>? ShowWait { get; init; }

    internal RunDependencies Dependencies { get; init; } = new();
}
