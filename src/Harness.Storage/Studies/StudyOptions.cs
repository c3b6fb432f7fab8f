using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Monitoring.Importing;

namespace Harness.Control.Studies;

/// <summary>What a user may say about stored runs when reading them.</summary>
public sealed record StudyOptions
{
    public double? ThresholdMs { get; init; }

    /// <summary>The spread between runs that is assumed for the interval of a single run.</summary>
    public double? Spread { get; init; }

    /// <summary>The number of physical hosts, for runs that do not say it themselves.</summary>
    public int? PhysicalHosts { get; init; }

    /// <summary>The configuration to put first.</summary>
    public string? Reference { get; init; }

    /// <summary>Which way is better, by metric, for columns of a results CSV.</summary>
    public IReadOnlyDictionary<string, Direction> Directions { get; init; } = new Dictionary<string, Direction>();

    public bool HideNames { get; init; }

    /// <summary>For studies that are shown together, so that two machines never get one alias.</summary>
    internal Anonymity? SharedAliases { get; init; }

    /// <summary>
    /// The margin that was asked for. An experiment with <c>repeats: auto</c> keeps its own, and says so.
    /// </summary>
    public double? Margin { get; init; }

    public ImportOptions Imports { get; init; } = new();

    /// <summary>What stands in for runs when imports are compared.</summary>
    public ReplicateKind? Replicates { get; init; }

    public RunResult Analyze(Run run)
    {
        var setup = ThresholdMs is { } ms ? run.Setup.WithThreshold(ms) : run.Setup;
        var sizing = setup.Sizing with { Spread = Spread ?? setup.Sizing.Spread };
        return RunAnalysis.Analyze(run with { Setup = setup with { Sizing = sizing } });
    }
}
