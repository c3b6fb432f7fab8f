using System.Text.Json.Serialization;
using Harness.Analysis.Comparisons;

namespace Harness.Analysis.Imports;

/// <summary>One run of another tool's load test or benchmark. <c>import</c> prints it as JSON.</summary>
public sealed record ImportedTest(string Name)
{
    /// <summary>The load test that it is a run of, where that is known.</summary>
    public string? Test { get; init; }

    /// <summary>What it asked of the disk. Only tests with the same profile give the same figure.</summary>
    public string? Profile { get; init; }

    /// <summary>The version of the tool's scoring, where scores of two versions do not compare.</summary>
    public string? Version { get; init; }

    public DateTimeOffset? Date { get; init; }

    /// <summary>Why it does not count.</summary>
    public string? LeftOut { get; init; }

    [JsonIgnore]
    public IReadOnlyList<Reading> Readings { get; init; } = [];

    public IReadOnlyList<TestFigure> Figures =>
        [.. Readings.Select(each => new TestFigure(each.Figure.Metric, each.Figure.Unit, each.Value, each.LowerBound))];
}

public sealed record TestFigure(string Metric, string Unit, double Value, bool LowerBound);
