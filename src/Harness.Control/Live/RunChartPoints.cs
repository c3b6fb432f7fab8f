using Harness.Analysis.Live;

namespace Harness.Control.Live;

/// <summary>The load and the response over a whole run, in a fixed number of points however long it lasts.</summary>
internal sealed class RunChartPoints
{
    private const int MostPoints = 240;

    private List<Moment> _points = [];
    private double _stepMs = 1000;

    /// <returns>The course so far, which ends with this moment.</returns>
    public IReadOnlyList<Moment> With(Moment now)
    {
        if (_points is [.., var last] && now.AtMs - last.AtMs < _stepMs)
        {
            // So that a short peak is not lost between two points.
            _points[^1] = Worse(last, now) with { AtMs = last.AtMs };
            return [.. _points, now];
        }

        // When the list is full, each two points become one.
        if (_points.Count == MostPoints)
        {
            _points = [.. _points.Chunk(2).Select(pair => Worse(pair[0], pair[1]) with { AtMs = pair[0].AtMs })];
            _stepMs *= 2;
        }

        _points.Add(now);
        return [.. _points];
    }

    private static Moment Worse(Moment one, Moment other) => one.ResponseMs > other.ResponseMs ? one : other;
}
