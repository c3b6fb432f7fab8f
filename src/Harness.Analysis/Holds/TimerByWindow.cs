using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Holds;

/// <summary>One timer over the windows of a stretch.</summary>
internal sealed class TimerByWindow(string name, TimeWindows windows)
{
    private readonly List<double>[] _times = [.. windows.All.Select(_ => new List<double>())];

    public string Name => name;

    /// <summary>The attempts that failed or timed out.</summary>
    public List<StepTiming> FailedSteps { get; } = [];

    public ShareTally Failures { get; } = new(windows);

    public static TimerByWindow Of(string name, List<StepTiming> steps, TimeWindows windows)
    {
        var course = new TimerByWindow(name, windows);
        steps.ForEach(course.Add);
        return course;
    }

    /// <param name="step">An attempt of this timer, within the windows.</param>
    public void Add(StepTiming step)
    {
        Failures.Add(step.AtMs, step.HasFailed);
        if (step.HasFailed)
            FailedSteps.Add(step);
        if (step.Outcome != Outcome.Failed)
            _times[windows.IndexOf(step.AtMs)].Add(step.Ms);
    }

    public Spread? InAll() => Spread.Of(_times.SelectMany(times => times));

    public Spread? In(int window) => Spread.Of(_times[window]);

    public IReadOnlyList<double> TimesIn(int window) => _times[window];
}
