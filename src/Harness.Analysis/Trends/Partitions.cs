namespace Harness.Analysis.Trends;

/// <summary>For each number of steps, the places that leave the least squares around the parts' means.</summary>
internal sealed class Partitions
{
    /// <summary>By the number of steps and the end of a stretch: where its last part begins.</summary>
    private readonly int[,] _lastStart;
    private readonly int _count;

    public Partitions(double[] values, int mostSteps)
    {
        MostSteps = mostSteps;
        _count = values.Length;
        _lastStart = new int[mostSteps + 1, _count + 1];

        var sums = new double[_count + 1];
        for (var i = 0; i < _count; i++)
            sums[i + 1] = sums[i] + values[i] - values[0];

        // The squares that the parts' means explain. The most of these leaves the least.
        double Explained(int from, int to) => (sums[to] - sums[from]) * (sums[to] - sums[from]) / (to - from);

        var best = Enumerable.Range(0, _count + 1).Select(end => end == 0 ? 0 : Explained(0, end)).ToArray();
        for (var steps = 1; steps <= mostSteps; steps++)
        {
            var next = Enumerable.Repeat(double.NegativeInfinity, _count + 1).ToArray();
            for (var end = steps + 1; end <= _count; end++)
            {
                for (var start = steps; start < end; start++)
                {
                    var explained = best[start] + Explained(start, end);
                    if (explained <= next[end])
                        continue;

                    next[end] = explained;
                    _lastStart[steps, end] = start;
                }
            }

            best = next;
        }
    }

    public int MostSteps { get; }

    public List<int> Best(int steps)
    {
        var places = new List<int>();
        var end = _count;
        for (var left = steps; left > 0; left--)
        {
            end = _lastStart[left, end];
            places.Insert(0, end);
        }

        return places;
    }
}
