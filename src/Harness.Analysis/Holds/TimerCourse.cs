using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Holds;

/// <summary>One timer over the windows of a stretch.</summary>
internal sealed class TimerCourse
{
    private readonly List<double>[] _times;

    /// <param name="steps">The timer's own, within the windows.</param>
    public TimerCourse(string name, IReadOnlyList<StepTiming> steps, TimeWindows windows)
    {
        Name = name;
        Steps = steps;
        Failures = new ShareTally(windows);
        _times = [.. windows.All.Select(_ => new List<double>())];
        foreach (var step in steps)
        {
            Failures.Add(step.AtMs, step.HasFailed);
            if (step.Outcome != Outcome.Failed)
                _times[windows.IndexOf(step.AtMs)].Add(step.Ms);
        }
    }

    public string Name { get; }

    public IReadOnlyList<StepTiming> Steps { get; }

    public ShareTally Failures { get; }

    public Spread? InAll() => Spread.Of(_times.SelectMany(times => times));

    public Spread? In(int window) => Spread.Of(_times[window]);

    public IReadOnlyList<double> TimesIn(int window) => _times[window];
}
