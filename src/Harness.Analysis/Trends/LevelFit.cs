namespace Harness.Analysis.Trends;

/// <summary>A level for each of a figure's logarithms: flat, in steps, or on a slope.</summary>
/// <param name="Steps">The indexes at which a new level begins.</param>
internal sealed record LevelFit(double[] Levels, IReadOnlyList<int> Steps, bool Drifts, Scatter Scatter);

/// <summary>Finds the steps or the drift that a run of logarithms shows beyond chance.</summary>
/// <param name="earlier">The scatter of points before an acceptance, which still tells of the noise.</param>
/// <param name="share">This figure's share of the chance of a false alarm.</param>
/// <param name="margin">As a share. A smaller change is none.</param>
internal sealed class LevelFinder(double[] logs, Scatter earlier, double share, double margin)
{
    // Each is one-sided, and together they come to 4%. The newest point has a chance of its own, since it stands alone.
    private const double ChanceOfNewest = 0.015;
    private const double ChanceOfOlderSteps = 0.015;
    private const double ChanceOfDrift = 0.01;

    private const int MostSteps = 8;
    private const int LeastForDrift = 4;

    /// <summary>With fewer degrees of freedom, several steps could fit any noise.</summary>
    private const int LeastFreedomForSeveral = 5;

    private readonly Partitions _partitions = new(logs, Math.Min(MostSteps, logs.Length - 1));

    public LevelFit Find()
    {
        LevelFit? steps = null;
        for (var count = 1; count <= _partitions.MostSteps; count++)
        {
            // Steps that show only together, as around one bad month, were picked from many more places.
            var addsOne = count == (steps?.Steps.Count ?? 0) + 1;
            var fit = Stepped(count);
            if (IsShown(fit, addsOne ? share : share / logs.Length))
                steps = fit;
        }

        var drift = Drift();
        if (steps is not null && drift is not null)
            return FitsBetter(steps, drift) ? steps : drift;
        return steps ?? drift ?? Stepped(count: 0);
    }

    private LevelFit Stepped(int count)
    {
        var steps = _partitions.Best(count);
        int[] edges = [0, .. steps, logs.Length];
        var levels = new double[logs.Length];
        foreach (var (from, to) in edges.Zip(edges[1..]))
            Array.Fill(levels, logs[from..to].Average(), from, to - from);
        return Fit(levels, steps, drifts: false, parameters: count + 1);
    }

    private bool IsShown(LevelFit fit, double ownShare)
    {
        if (fit.Steps.Count > 1 && fit.Scatter.Freedom < LeastFreedomForSeveral)
            return false;

        int[] edges = [0, .. fit.Steps, logs.Length];
        for (var i = 1; i < edges.Length - 1; i++)
        {
            var at = edges[i];
            var difference = fit.Levels[at] - fit.Levels[at - 1];
            var weight = Math.Sqrt((1.0 / (at - edges[i - 1])) + (1.0 / (edges[i + 1] - at)));
            var chance = at == logs.Length - 1 ? ChanceOfNewest : ChanceOfOlderSteps / (logs.Length - 2);
            if (!Matters(difference) || !fit.Scatter.Shows(difference, weight, ownShare * chance))
                return false;
        }

        return true;
    }

    /// <summary>It goes by the order of the points, and not by the days between them.</summary>
    private LevelFit? Drift()
    {
        if (logs.Length < LeastForDrift)
            return null;

        double[] places = [.. logs.Select((_, i) => i - ((logs.Length - 1) / 2.0))];
        var sumOfSquares = places.Sum(place => place * place);
        var slope = places.Zip(logs, (place, log) => place * log).Sum() / sumOfSquares;
        var mean = logs.Average();
        var fit = Fit(Array.ConvertAll(places, place => mean + (slope * place)), [], drifts: true, parameters: 2);
        var isShown = fit.Scatter.Shows(slope, 1 / Math.Sqrt(sumOfSquares), share * ChanceOfDrift);
        return isShown && Matters(slope * (logs.Length - 1)) ? fit : null;
    }

    /// <summary>
    /// By the Bayesian information criterion. A step has a place as well as a size, and a drift only a slope.
    /// </summary>
    private bool FitsBetter(LevelFit steps, LevelFit drift)
    {
        var least = logs.Length * Scatter.LeastDeviation * Scatter.LeastDeviation;
        var gain = Math.Log(Math.Max(least, drift.Scatter.Squares) / Math.Max(least, steps.Scatter.Squares));
        var extraParameters = (2 * steps.Steps.Count) - 1;
        var points = logs.Length + earlier.Freedom;
        return points * gain > Math.Log(points) * extraParameters;
    }

    private bool Matters(double difference) => Math.Abs(Math.Exp(difference) - 1) > margin;

    private LevelFit Fit(double[] levels, IReadOnlyList<int> steps, bool drifts, int parameters)
    {
        var squares = logs.Zip(levels, (log, level) => Math.Pow(log - level, 2)).Sum();
        return new LevelFit(levels, steps, drifts, earlier.Plus(squares, logs.Length - parameters));
    }
}
