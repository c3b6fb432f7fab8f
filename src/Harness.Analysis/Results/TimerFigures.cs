using System.Runtime.InteropServices;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <param name="Ms">Over the whole run. A timeout counts with the time it took, a failure not at all.</param>
/// <param name="UpToCapacityMs">The same, before the load passed the capacity.</param>
public sealed record TimerFigures(string Name, int Failed, int TimedOut, Spread? Ms, Spread? UpToCapacityMs)
{
    internal static IReadOnlyList<TimerFigures> Of(IEnumerable<StepTiming> steps, double saturatedAtMs)
    {
        var timers = new Dictionary<(EventKind Kind, string Name), Timings>();
        foreach (var step in steps.Where(step => step.Kind != EventKind.Step))
        {
            (CollectionsMarshal.GetValueRefOrAddDefault(timers, (step.Kind, step.Name), out _) ??= new()).Add(
                step,
                saturatedAtMs
            );
        }

        return [.. timers.OrderBy(timer => timer.Key.Kind).Select(timer => timer.Value.Figures(timer.Key.Name))];
    }

    /// <summary>Keeps only the numbers, since a large run has millions of steps.</summary>
    private sealed class Timings
    {
        private readonly List<double> _before = [],
            _after = [];
        private int _failed,
            _timedOut;

        public void Add(StepTiming step, double saturatedAtMs)
        {
            _timedOut += step.Outcome == Outcome.TimedOut ? 1 : 0;
            if (step.Outcome == Outcome.Failed)
                _failed++;
            else
                (step.AtMs < saturatedAtMs ? _before : _after).Add(step.Ms);
        }

        public TimerFigures Figures(string name) =>
            new(name, _failed, _timedOut, Spread.Of(_before.Concat(_after)), Spread.Of(_before));
    }
}
