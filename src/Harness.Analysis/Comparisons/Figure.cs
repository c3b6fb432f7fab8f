namespace Harness.Analysis.Comparisons;

public enum Direction
{
    Higher,
    Lower,
}

public enum Window
{
    WholeRun,
    EqualLoad,
}

/// <summary>Something that each run gives one number for.</summary>
/// <param name="Better">Absent when nobody has said.</param>
public sealed record Figure(string Metric, string Label, string Unit, Direction? Better, Window? Window = null)
{
    public const string CapacityMetric = "capacity";
    public const string VsiMaxMetric = "vsimax";
    public const string BaselineMetric = "baseline";
    public const string EqualLoadSuffix = ".equal_load";
    public const string BenchPrefix = "bench.";

    /// <summary>The label with its window.</summary>
    public string Title =>
        Label
        + Window switch
        {
            Comparisons.Window.EqualLoad => ", equal load",
            Comparisons.Window.WholeRun => ", whole run",
            _ => "",
        };

    /// <summary>Its place in the drill-down of a logon, with a tab between the levels.</summary>
    public string? Branch { get; init; }

    /// <summary>A zero is what was measured, as on an idle disk, and no slip in a spreadsheet.</summary>
    internal bool MayBeZero { get; init; }

    /// <summary>It rests on the probe, and means nothing beside a run with another probe.</summary>
    internal bool NeedsSameProbe { get; init; }

    public bool IsBenchmark => Metric.StartsWith(BenchPrefix, StringComparison.Ordinal);

    internal bool IsCapacity => Metric is CapacityMetric or VsiMaxMetric;

    internal bool RestsOnProbe => NeedsSameProbe || IsCapacity;

    internal Figure In(Window window) =>
        this with
        {
            Metric = window == Comparisons.Window.EqualLoad ? Metric + EqualLoadSuffix : Metric,
            Window = window,
            MayBeZero = true,
        };

    public string Spell(double? value) => Spell(value, extraDigits: 0);

    internal string Spell(double? value, int extraDigits) =>
        Unit switch
        {
            _ when value is null => Say.Missing,
            _ when IsCapacity => Say.FinerLoad(value.Value, extraDigits),
            "ms" => Say.FinerTime(value, extraDigits),
            "%" => $"{Say.FinerNumber(value, extraDigits)}%",
            "MB/s" => Say.FinerRate(value.Value, extraDigits),
            "s" => Say.FinerTime(1000 * value, extraDigits),
            _ => Say.FinerNumber(value, extraDigits),
        };
}

/// <param name="LowerBound">The run never saturated, so this is "at least", and never enters a test as a value.</param>
public sealed record Reading(Figure Figure, double Value, bool LowerBound = false)
{
    public string Spell() => (LowerBound ? "≥ " : "") + Figure.Spell(Value);
}
