using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Comparisons;

/// <summary>A configuration with the readings of its valid runs.</summary>
internal sealed class Side
{
    private readonly Dictionary<Replicate, IReadOnlyList<Reading>> _readings = new(ReferenceEqualityComparer.Instance);

    public Side(Configuration configuration, double? equalLoad)
        : this(configuration, run => RunFigures.Of(run, equalLoad)) { }

    private Side(Configuration configuration, Func<Replicate, IReadOnlyList<Reading>> read)
    {
        Configuration = configuration;
        Results = configuration.Results;
        Mismatches = Comparability.MismatchesAmong(configuration.Valid);
        foreach (var run in configuration.Valid)
            _readings[run] = read(run);
        ByMetric = _readings.Values.SelectMany(readings => readings).ToLookup(reading => reading.Figure.Metric);
    }

    public Configuration Configuration { get; }

    public IReadOnlyList<RunResult> Results { get; }

    /// <summary>The ways in which its own runs are unlike one another.</summary>
    public IReadOnlyList<Mismatch> Mismatches { get; }

    public ILookup<string, Reading> ByMetric { get; }

    public string Name => Configuration.Name;

    public int Runs => _readings.Count;

    /// <summary>A side whose only figures are its capacities, each for one physical host.</summary>
    public static Side PerHost(Configuration configuration) => new(configuration, RunFigures.CapacitiesPerHost);

    public IReadOnlyList<Reading> ReadingsOf(Replicate run) => _readings.GetValueOrDefault(run) ?? [];

    /// <summary>The ways in which the runs of both sides together are unlike.</summary>
    public IReadOnlyList<Mismatch> MismatchesWith(Side other) =>
        Comparability.MismatchesAmong(Configuration.Valid.Concat(other.Configuration.Valid));

    /// <summary>Whether its runs all mean the same by this figure.</summary>
    public bool MayPool(Figure figure) =>
        Mismatches.All(mismatch => mismatch == Mismatch.Probe && !figure.RestsOnProbe);

    /// <summary>
    /// A ramp that stopped early spent less time overloaded, so only ramps that were planned alike and ran to their end
    /// are the same.
    /// </summary>
    public bool HasSameRampsAs(Side other)
    {
        var results = Results.Concat(other.Results).ToList();
        return !Comparability.SettingsDiffer(results, "ramp.sessions", "ramp.over", "ramp.hold")
            && results.TrueForAll(result => result.End == RunEnd.Completed)
            && results.DistinctBy(result => result.Sessions.Launched).Count() <= 1;
    }

    public bool SharesRunWith(Side other) =>
        Results.Any(mine => other.Results.Any(theirs => mine.HasSameDataAs(theirs)));
}
