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
    public static string Metric(string name)
    {
        var snakeCase = Separators().Replace(name.ToLowerInvariant(), "_").Trim('_');
        var metric = snakeCase.Replace("vsi_max", "vsimax", StringComparison.Ordinal);
        return CapacityWithSuffix().Replace(metric, "$1");
    }

    public static Figure Named(string name, IReadOnlyDictionary<string, Direction> directions)
    {
        var metric = Metric(name);
        var words = metric.Split('_', '.');
        var better = directions.TryGetValue(metric, out var given) ? given : GuessDirection(words);
        var unit = words[^1] == "ms" ? "ms" : "";
        return new Figure(metric, name.Trim(), unit, better);
    }

    /// <summary>A wrong guess would turn the verdict round, so a name that is in any doubt gets no direction.</summary>
    private static Direction? GuessDirection(string[] words)
    {
        bool HasAny(params string[] wanted) => words.Intersect(wanted).Any();

        var saysHigher = HasAny(HigherIsBetter);
        var saysLower = HasAny(LowerIsBetter);
        var isResponseOfVsiMax = HasAny("vsimax") && HasAny("average", "avg", "threshold", "index");
        var isRate = saysLower && HasAny("per", "rate", "speed");
        if (saysHigher == saysLower || isResponseOfVsiMax || isRate)
            return null;
        return saysHigher ? Direction.Higher : Direction.Lower;
    }

    /// <summary>Such as vsimax_v4.1 and capacity_users.</summary>
    [GeneratedRegex(@"^(capacity|vsimax)(_v?4(\.[0-9x])?)?(_users|_sessions)?$")]
    private static partial Regex CapacityWithSuffix();

    [GeneratedRegex(@"[^\p{L}\p{N}.]+")]
    private static partial Regex Separators();
}
