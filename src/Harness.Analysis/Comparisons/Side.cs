using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Comparisons;

/// <summary>A configuration with the readings of its valid runs.</summary>
internal sealed class Side
{
    private readonly Dictionary<Replicate, IReadOnlyList<Reading>> _readings = new(ReferenceEqualityComparer.Instance);

    public Side(Configuration configuration, double? equalLoad)
    {
        (Configuration, Results) = (configuration, configuration.Results);
        foreach (var run in configuration.Valid)
            _readings[run] = RunFigures.Of(run, equalLoad);
        ByMetric = _readings.Values.SelectMany(readings => readings).ToLookup(reading => reading.Figure.Metric);
    }

    public Configuration Configuration { get; }

    public IReadOnlyList<RunResult> Results { get; }

    public ILookup<string, Reading> ByMetric { get; }

    public string Name => Configuration.Name;

    public int Runs => _readings.Count;

    public IReadOnlyList<Reading> ReadingsOf(Replicate run) => _readings.GetValueOrDefault(run) ?? [];

    /// <summary>Whether the runs of both sides, as far as they tell, disagree on some of these settings.</summary>
    public bool DiffersFrom(Side other, params string[] keyStarts) =>
        Disagree(other, result =>
            result.Run.Setup.Settings.Count == 0
                ? null
                : string.Join(
                    '\n',
                    result
                        .Run.Setup.Settings.Where(setting =>
                            keyStarts.Any(start => setting.Key.StartsWith(start, StringComparison.Ordinal))
                        )
                        .OrderBy(setting => setting.Key)
                )
        );

    public bool HasOtherProbeThan(Side other) =>
        DiffersFrom(other, "probe.scale")
        || Disagree(other, result =>
            result.Run.Machines.Select(machine => machine.Facts.GetValueOrDefault(Facts.ProbeVersion)).Max()
        );

    /// <summary>A ramp that stopped early spent less time overloaded, so only ramps that were planned alike and ran to their end are the same.</summary>
    public bool HasSameRampsAs(Side other) =>
        !DiffersFrom(other, "ramp.sessions", "ramp.over", "ramp.hold")
        && Results.Concat(other.Results).All(result => result.End == RunEnd.Completed)
        && !Disagree(other, result => $"{result.Sessions.Launched}");

    public bool SharesRunWith(Side other) =>
        Results.Any(mine => other.Results.Any(theirs => mine.HasSameDataAs(theirs)));

    private bool Disagree(Side other, Func<RunResult, string?> trait) =>
        Results.Concat(other.Results).Select(trait).OfType<string>().Distinct().Count() > 1;
}
