using Harness.Analysis.Comparisons;
using Harness.Analysis.Logons;

namespace Harness.Monitoring.LoginVsi;

/// <summary>The figures of Login VSI 4 and Login Enterprise, under the names that our own runs use.</summary>
internal static class LoadTestFigures
{
    public static Figure VsiMax { get; } = new(Figure.VsiMaxMetric, "VSImax", "sessions", Direction.Higher);

    public static Figure Baseline { get; } = new(Figure.BaselineMetric, "Baseline response", "ms", Direction.Lower);

    public static Figure Logon { get; } = new("logon", "Logon", "ms", Direction.Lower);

    public static Figure Eux(string name, string label) => new($"eux.{name}", label, "", Direction.Higher);

    public static Figure Timer(string name) => new($"timer.{name}", $"Timer {name}", "ms", Direction.Lower);

    public static Figure Phase(string phase)
    {
        var label = PhaseNames.Label(phase);
        return new Figure($"logon.{phase}", $"Logon: {label}", "ms", Direction.Lower) { Branch = label };
    }
}
