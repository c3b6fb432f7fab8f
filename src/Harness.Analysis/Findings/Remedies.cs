using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Findings;

/// <summary>
/// Advice must fit its reader: a CSV has no scenario, and a steady or storm test has the load and the pace that were
/// meant.
/// </summary>
internal static class Remedies
{
    public static string For(RunResult result, string ramp, string other, string csv) =>
        IsCsv(result) ? csv : For(result, ramp, other);

    /// <summary>For a finding that a CSV cannot raise.</summary>
    public static string For(RunResult result, string ramp, string other) =>
        result.Run.Setup.Test == TestKind.Ramp ? ramp : other;

    public static bool IsCsv(RunResult result) => result.Run.Timeline is null;
}
