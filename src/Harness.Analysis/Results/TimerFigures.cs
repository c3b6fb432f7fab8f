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
        // Counting the steps first gives each timer one array of the right size.
        var timers = new Timers(steps, untilMs, saturatedAtMs);
        timers.CountSteps();
        timers.CollectTimes();
        return timers.Figures();
    }

    /// <summary>Every timer of a run. It takes two passes over the steps.</summary>
    private sealed class Timers(StepLog steps, double untilMs, double saturatedAtMs)
    {
        private readonly Dictionary<(EventKind Kind, string Name), Timings> _byName = [];
        private readonly StepLog.Label[] _labels = [.. steps.Labels];

        /// <summary>Spares each step a look-up by name. A timer has a label for each outcome.</summary>
        private readonly Timings?[] _byLabel = new Timings?[steps.Labels.Count];

        public void CountSteps()
        {
            foreach (var page in steps.Pages)
            {
                foreach (var step in page.AsSpan())
                {
                    if (!IsWanted(step))
                        continue;

                    var timer = _byLabel[step.Label] ?? AddLabel(step.Label);
                    timer.Count(_labels[step.Label].Outcome, isEarly: step.AtMs < saturatedAtMs);
                }
            }
        }

        public void CollectTimes()
        {
            foreach (var page in steps.Pages)
            {
                foreach (var step in page.AsSpan())
                {
                    if (IsWanted(step) && _labels[step.Label].Outcome != Outcome.Failed)
                        _byLabel[step.Label]!.Add(step.Ms, isEarly: step.AtMs < saturatedAtMs);
                }
            }
        }

        public List<TimerFigures> Figures() =>
            [.. _byName.OrderBy(timer => timer.Key.Kind).Select(timer => timer.Value.Figures(timer.Key.Name))];

        private bool IsWanted(StepLog.Entry step) => step.AtMs < untilMs && _labels[step.Label].Kind != EventKind.Step;

        private Timings AddLabel(int number)
        {
            var key = (_labels[number].Kind, _labels[number].Name);
            _byName.TryAdd(key, new Timings());
            var timer = _byName[key];
            _byLabel[number] = timer;
            return timer;
        }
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

        /// <summary>Call this only after every step has been counted.</summary>
        public void Add(double ms, bool isEarly)
        {
            _ms ??= new double[_timed];
            if (isEarly)
            {
                _ms[_earlyAdded] = ms;
                _earlyAdded++;
            }
            else
            {
                _ms[_early + _lateAdded] = ms;
                _lateAdded++;
            }
        }

        public TimerFigures Figures(string name)
        {
            var all = _ms ?? [];
            var upToCapacity = Spread.InPlace(all[.._early]);
            return new TimerFigures(name, _failed, _timedOut, Spread.InPlace(all), upToCapacity);
        }
    }
}
