using System.Text.RegularExpressions;
using Harness.Analysis.Comparisons;

namespace Harness.Monitoring;

/// <summary>What a column's name tells about its figure.</summary>
public static partial class GivenFigure
{
    private static readonly string[] HigherIsBetter =
    [
        "capacity",
        "vsimax",
        "density",
        "score",
        "eux",
        "iops",
        "throughput",
        "fps",
    ];
    private static readonly string[] LowerIsBetter =
    [
        "baseline",
        "vsibase",
        "response",
        "logon",
        "login",
        "latency",
        "duration",
        "time",
        "ms",
        "seconds",
        "utilization",
        "privileged",
        "errors",
    ];

    /// <summary>"Logon (ms)" is logon_ms.</summary>
    public static string Metric(string name) =>
        Sessions()
            .Replace(
                Separators()
                    .Replace(name.ToLowerInvariant(), "_")
                    .Trim('_')
                    .Replace("vsi_max", "vsimax", StringComparison.Ordinal),
                "$1"
            );

    public static Figure Named(string name, IReadOnlyDictionary<string, Direction> directions)
    {
        var metric = Metric(name);
        var words = metric.Split('_', '.');
        var higher = words.Intersect(HigherIsBetter).Any();
        var lower = words.Intersect(LowerIsBetter).Any();
        // A wrong guess would turn the verdict round, so a name that points both ways, or to a rate, gets none.
        Direction? better =
            directions.TryGetValue(metric, out var told) ? told
            : higher == lower
            || (words.Contains("vsimax") && words.Intersect(["average", "avg", "threshold", "index"]).Any())
            || (lower && words.Intersect(["per", "rate", "speed"]).Any())
                ? null
            : higher ? Direction.Higher
            : Direction.Lower;
        return new Figure(metric, name.Trim(), words[^1] == "ms" ? "ms" : "", better);
    }

    [GeneratedRegex(@"^(capacity|vsimax)(_v?4(\.[0-9x])?)?(_users|_sessions)?$")]
    private static partial Regex Sessions();

    [GeneratedRegex(@"[^\p{L}\p{N}.]+")]
    private static partial Regex Separators();
}
