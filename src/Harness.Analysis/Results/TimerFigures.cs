using Harness.Analysis.Lists;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Results;

/// <param name="Ms">Over the whole run. A timeout counts with the time it took, a failure not at all.</param>
/// <param name="UpToCapacityMs">The same, before the load passed the capacity.</param>
public sealed record TimerFigures(string Name, int Failed, int TimedOut, Spread? Ms, Spread? UpToCapacityMs)
{
    /// <param name="untilMs">Later steps are left out.</param>
    internal static IReadOnlyList<TimerFigures> Of(StepLog steps, double untilMs, double saturatedAtMs)
    {
        var timers = new Dictionary<(EventKind Kind, string Name), Timings>();
        var labels = steps.Labels.ToArray();
        var timerOfLabel = new Timings?[labels.Length];
        Timings TimerOf(StepLog.Label label)
        {
            timers.TryAdd((label.Kind, label.Name), new Timings());
            return timers[(label.Kind, label.Name)];
        }

        bool Counts(StepLog.Entry step) => step.AtMs < untilMs && labels[step.Label].Kind != EventKind.Step;

        // Counting them first gives each timer one array of the right size.
        foreach (var page in steps.Pages)
        {
            foreach (var step in page.AsSpan())
            {
                if (!Counts(step))
                    continue;
                var timer = timerOfLabel[step.Label] ??= TimerOf(labels[step.Label]);
                timer.Count(labels[step.Label].Outcome, isEarly: step.AtMs < saturatedAtMs);
            }
        }
        foreach (var page in steps.Pages)
        {
            foreach (var step in page.AsSpan())
            {
                if (Counts(step) && labels[step.Label].Outcome != Outcome.Failed)
                    timerOfLabel[step.Label]!.Add(step.Ms, isEarly: step.AtMs < saturatedAtMs);
            }
        }

        return [.. timers.OrderBy(timer => timer.Key.Kind).Select(timer => timer.Value.Figures(timer.Key.Name))];
    }

    /// <summary>Keeps only the numbers, since a large run has millions of steps. The early ones come first.</summary>
    private sealed class Timings
    {
        private double[]? _ms;
        private int _failed;
        private int _timedOut;
        private int _timed;
        private int _early;
        private int _earlyAdded;
        private int _lateAdded;

        public void Count(Outcome outcome, bool isEarly)
        {
            if (outcome == Outcome.Failed)
            {
                _failed++;
                return;
            }
            _timed++;
            _early += isEarly ? 1 : 0;
            _timedOut += outcome == Outcome.TimedOut ? 1 : 0;
        }

        /// <summary>After all were counted.</summary>
        public void Add(double ms, bool isEarly)
        {
            _ms ??= new double[_timed];
            if (isEarly)
                _ms[_earlyAdded++] = ms;
            else
                _ms[_early + _lateAdded++] = ms;
        }

        public TimerFigures Figures(string name)
        {
            var all = _ms ?? [];
            var upToCapacity = Spread.InPlace(all[.._early]);
            return new TimerFigures(name, _failed, _timedOut, Spread.InPlace(all), upToCapacity);
        }
    }
}
