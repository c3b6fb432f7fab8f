using Harness.Analysis.Runs;

namespace Harness.Monitoring.Responses;

/// <summary>
/// Tells the ramp, the hold and the drain of responses that do not say their phase, by how their load runs.
/// </summary>
internal sealed class LoadCurve
{
    /// <summary>A load is level while it changes by no more than this share of the peak.</summary>
    private const double LevelShare = 0.01;

    /// <summary>Under this peak, a single session is a real change of load.</summary>
    private const int LeastPeakForTolerance = 10;

    /// <summary>A hold stays level this many times as long as the ramp did.</summary>
    private const double TimesTheRamp = 4;

    private const double NearThePeak = 0.95;
    private const double LeastHeldShare = 0.5;
    private const double DrainsBelow = 0.9;
    private const int LeastHoldResponses = 20;
    private const double LeastHoldMs = 60_000;

    private readonly double[] _clock;
    private readonly int[] _loads;
    private readonly double _leastHold;
    private readonly int _peak;
    private readonly int _tolerance;

    private LoadCurve(double[] clock, int[] loads, double leastHold)
    {
        _clock = clock;
        _loads = loads;
        _leastHold = leastHold;
        _peak = loads.Max();
        _tolerance = _peak < LeastPeakForTolerance ? 0 : (int)Math.Ceiling(LevelShare * _peak);
    }

    /// <param name="inOrder">
    /// Sorted by time. Without times they are sorted by load, and their count stands in for the clock.
    /// </param>
    public static Phase[] Phases(IReadOnlyList<Response> inOrder, bool hasTimes)
    {
        double[] clock = [.. inOrder.Select((response, i) => hasTimes ? response.AtMs : i)];
        int[] loads = [.. inOrder.Select(response => response.Load)];
        return new LoadCurve(clock, loads, hasTimes ? LeastHoldMs : LeastHoldResponses - 1).Phases();
    }

    private Phase[] Phases()
    {
        var phases = new Phase[_loads.Length];
        Array.Fill(phases, Phase.Ramp);
        var hold = FindHold();
        var lastAtTop = Array.FindLastIndex(_loads, load => load >= _peak - _tolerance);
        var lastMeasured = Math.Max(lastAtTop, hold?.Last ?? 0);

        // While sessions log off, the backlog of the peak shows up at lower loads, where it does not belong.
        var drains = _loads[^1] < DrainsBelow * _loads[lastMeasured];
        var drainFrom = drains ? lastMeasured + 1 : _loads.Length;
        phases.AsSpan(drainFrom..).Fill(Phase.Drain);
        if (hold is { First: var holdFrom })
            phases.AsSpan(holdFrom..drainFrom).Fill(Phase.Hold);
        return phases;
    }

    private Stretch? FindHold()
    {
        var level = LevelStretches().ToList();
        if (level.Count == 0)
            return null;

        var opening = Enumerable.Range(level[0].First, level[0].Last - level[0].First + 1);
        var first = Math.Min(Array.IndexOf(_loads, _peak), opening.MaxBy(i => _loads[i]));
        var last = level[^1].Last;
        return last - first + 1 >= LeastHoldResponses ? new Stretch(first, last) : null;
    }

    /// <summary>
    /// From the top of the ramp on, each stretch that is long enough for a hold and ends at about the load that it
    /// began with.
    /// </summary>
    private IEnumerable<Stretch> LevelStretches()
    {
        var top = Array.FindIndex(_loads, load => load >= NearThePeak * _peak);
        var length = Math.Max(_leastHold, TimesTheRamp * LevelInTheRamp(top));
        var first = top;
        for (var last = top; last < _loads.Length; last++)
        {
            while (first < last && _clock[last] - _clock[first + 1] >= length)
                first++;
            var isLong = _clock[last] - _clock[first] >= length;
            var isLevel = Math.Abs(_loads[last] - _loads[first]) <= _tolerance;
            if (isLong && isLevel && _loads[last] >= LeastHeldShare * _peak)
                yield return new Stretch(first, last);
        }
    }

    /// <summary>How long the ramp itself stayed level: within the tolerance, or on one of its steps.</summary>
    private double LevelInTheRamp(int top)
    {
        var steps = Math.Max(1, _loads.Take(top).Distinct().Count());
        var share = Math.Max((_tolerance + 1.0) / Math.Max(1, _peak), 1.0 / steps);
        return share * (_clock[top] - _clock[0]);
    }

    private readonly record struct Stretch(int First, int Last);
}
