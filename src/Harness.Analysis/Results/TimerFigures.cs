using System.Runtime.InteropServices;
using Harness.Analysis.Lists;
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
        Timings? latest = null;
        foreach (var step in steps)
        {
            if (step.Kind == EventKind.Step)
                continue;
            var key = (step.Kind, step.Name);
            var timings = latest?.Follower;
            if (timings is null || timings.Key != key)
                timings = CollectionsMarshal.GetValueRefOrAddDefault(timers, key, out _) ??= new Timings(key);
            if (latest is not null)
                latest.Follower = timings;
            timings.Add(step, saturatedAtMs);
            latest = timings;
        }

        return [.. timers.OrderBy(timer => timer.Key.Kind).Select(timer => timer.Value.Figures(timer.Key.Name))];
    }

    /// <summary>Keeps only the numbers, since a large run has millions of steps.</summary>
    private sealed class Timings((EventKind Kind, string Name) key)
    {
        private readonly PagedList<double> _before = new();
        private readonly PagedList<double> _after = new();
        private int _failed,
            _timedOut;

        public (EventKind Kind, string Name) Key => key;

        /// <summary>The timer that came after it last. Workloads loop, so that spares most look-ups.</summary>
        public Timings? Follower { get; set; }

        public void Add(StepTiming step, double saturatedAtMs)
        {
            _timedOut += step.Outcome == Outcome.TimedOut ? 1 : 0;
            if (step.Outcome == Outcome.Failed)
                _failed++;
            else
                (step.AtMs < saturatedAtMs ? _before : _after).Add(step.Ms);
        }

        public TimerFigures Figures(string name)
        {
            var all = new double[_before.Count + _after.Count];
            _before.CopyTo(all);
            _after.CopyTo(all.AsSpan(_before.Count));
            var upToCapacity = Spread.InPlace(all[.._before.Count]);
            return new TimerFigures(name, _failed, _timedOut, Spread.InPlace(all), upToCapacity);
        }
    }
}
