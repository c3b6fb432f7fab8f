using System.Collections.ObjectModel;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Analysis.Saturation;
using Harness.Analysis.Sizing;
using Harness.Analysis.Stopping;

namespace Harness.Analysis.Comparisons;

/// <summary>The runs to compare or to size from. The first configuration is the reference.</summary>
public sealed record Study(string Name, IReadOnlyList<Configuration> Configurations)
{
    /// <summary>Its configurations were written down together, so their settings differ on purpose.</summary>
    public bool IsExperiment { get; init; }

    /// <summary>
    /// Present when its reference is that of an experiment with <c>repeats: auto</c>, read as it was run.
    /// </summary>
    public Ruling? Ruling { get; init; }

    /// <summary>What its experiment asked for as <c>experiment.margin</c>, or the usual one.</summary>
    public double Margin { get; init; } = StudyAnalysis.UsualMargin;

    /// <summary>The time zone in which the days and hours of imports are counted.</summary>
    public TimeZoneInfo Zone { get; init; } = TimeZoneInfo.Utc;

    /// <summary>What was noticed while it was read.</summary>
    public IReadOnlyList<Finding> Notes { get; init; } = [];

    /// <summary>What the scenario of the reference's latest run asked for.</summary>
    public SizingPlan Sizing =>
        Configurations[0].Results.OrderBy(result => result.Started).LastOrDefault()?.Run.Setup.Sizing
        ?? new SizingPlan();

    public bool Simulated => Configurations.SelectMany(configuration => configuration.Runs).Any(run => run.Simulated);
}

public sealed record Configuration(string Name, IReadOnlyList<Replicate> Runs)
{
    /// <summary>
    /// What other tools recorded, when that is all there is. Its machines or days then stand in for runs.
    /// </summary>
    public ImportSet? Imports { get; init; }

    /// <summary>The word for one of <see cref="Runs"/>: run, machine, day, trace or test.</summary>
    public string Unit { get; init; } = "run";

    /// <summary>
    /// The number of its runs depended on their results, so no test but the stopping rule's holds for it.
    /// </summary>
    public bool IsStoppedByRule { get; init; }

    /// <summary>Present once the stopping rule has settled it against the study's reference.</summary>
    public Decision? Decision { get; init; }

    /// <summary>The runs that count.</summary>
    public IReadOnlyList<Replicate> Valid => [.. Runs.Where(run => run.LeftOut is null)];

    /// <summary>The results of the valid runs that were recorded in full, and not just as a row of figures.</summary>
    public IReadOnlyList<RunResult> Results => [.. Valid.Select(run => run.Result).OfType<RunResult>()];

    /// <summary>How many physical hosts carried each valid run, when the runs agree on that.</summary>
    public int? PhysicalHosts => Valid.Select(run => run.PhysicalHosts).Distinct().ToList() is [var only] ? only : null;

    /// <summary>The valid runs that give a capacity, or a lower bound of one.</summary>
    internal List<Replicate> WithCapacity => [.. Valid.Where(run => run.Capacity.Sessions is not null)];

    /// <summary>
    /// Whether a capacity means the same in the runs of both.
    /// Another workload needs another number of hosts, while another tool, test or probe only counts in another way.
    /// </summary>
    public bool MeasuresLike(Configuration other) =>
        Comparability.MismatchesAmong(Valid.Concat(other.Valid)).All(mismatch => mismatch == Mismatch.Workload);

    internal Configuration Without(Replicate run) =>
        this with
        {
            Runs = [.. Runs.Where(each => !ReferenceEquals(each, run))],
        };
}

/// <summary>
/// One run: recorded in full, a row of figures from another tool, or an attempt that came to nothing.
/// </summary>
public sealed record Replicate(string Name)
{
    /// <summary>The <see cref="Tool"/> of the runs that this product recorded.</summary>
    public const string OwnTool = "vdi-harness";

    /// <summary>What a row of figures has as its tool when it is of a dwell.</summary>
    public const string DwellTool = $"{OwnTool} dwell";

    public RunResult? Result { get; private init; }

    /// <summary>The figures of a run that has no <see cref="Result"/>, such as a row of a results CSV.</summary>
    public IReadOnlyList<Reading> Given { get; init; } = [];

    /// <summary>Why it is left out of the figures.</summary>
    public string? LeftOut { get; init; }

    public bool Simulated { get; init; }

    /// <summary>Where it is stored, with its report. Absent for a CSV, and when names are hidden.</summary>
    public string? Folder { get; init; }

    public int? PhysicalHosts { get; init; }

    /// <summary>What measured it, where that is known. Each tool has its own meaning of capacity.</summary>
    public string? Tool { get; init; }

    /// <summary>The text columns of a row of figures.</summary>
    public IReadOnlyDictionary<string, string> Tags { get; init; } = ReadOnlyDictionary<string, string>.Empty;

    /// <summary>When a row of figures was measured, if it says so.</summary>
    public DateTimeOffset? Date { get; init; }

    internal TestKind Test => Result?.Run.Setup.Test ?? TestOfRow;

    private TestKind TestOfRow =>
        DwellTool.Equals(Tool, StringComparison.OrdinalIgnoreCase) ? TestKind.Dwell : TestKind.Ramp;

    /// <summary>The version of its tool's scoring, where the scores of two versions do not compare.</summary>
    public string? ToolVersion { get; init; }

    /// <summary>Its figures mean the same in every tool, as counters do, or are named after their tool.</summary>
    internal bool StandsBesideOtherTools { get; init; }

    internal bool LooksForCapacity => Test is TestKind.Ramp or TestKind.Dwell;

    /// <summary>For a row without a capacity, its VSImax.</summary>
    public Capacity Capacity =>
        Result?.Capacity
        ?? Given
            .Where(reading => reading.Figure.Metric is Figure.CapacityMetric or Figure.VsiMaxMetric)
            .OrderBy(reading => reading.Figure.Metric)
            .Select(reading => new Capacity(reading.Value, !reading.LowerBound))
            .FirstOrDefault(Capacity.Unknown);

    /// <summary>Its desktops were all taken before the host saturated.</summary>
    internal bool PoolRanOut => Result is { Capacity.Reached: false } result && PoolChecks.RanOut(result);

    internal bool HasSaturated => Capacity is { Reached: true, Sessions: > 0 };

    /// <summary>A run that does not say how many physical hosts carried it counts as one of a single host.</summary>
    internal double? CapacityPerHost => Capacity.Sessions / (PhysicalHosts ?? 1);

    public static Replicate Of(string name, RunResult result) =>
        new(name)
        {
            Result = result,
            Simulated = result.Simulated,
            Tool = OwnTool,
            PhysicalHosts = result.Run.Setup.PhysicalHosts,
            LeftOut = result.Findings.FirstOrDefault(finding => finding.Severity == Severity.Error)?.Message,
        };
}
