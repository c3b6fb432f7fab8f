using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>
/// The findings that make one configuration's capacity doubtful. A comparison and a sizing have the same.
/// </summary>
internal static class Doubts
{
    public static IReadOnlyList<Finding> Of(Configuration configuration)
    {
        Finding?[] findings =
        [
            MixedConfiguration.Check(configuration),
            SuspectData.Mixed(configuration.Valid),
            .. RunAgreement.Check(configuration),
            .. RunFinding.Doubts(configuration),
        ];
        return [.. findings.OfType<Finding>()];
    }

    public static IEnumerable<string> Reasons(IEnumerable<Finding?> findings) =>
        findings.Select(finding => finding?.Doubt).OfType<string>();

    /// <returns>What follows "provisional, because"; null without a reason.</returns>
    public static string? Join(IEnumerable<string> reasons)
    {
        var distinct = reasons.Distinct().ToList();
        return distinct.Count == 0 ? null : string.Join(", and ", distinct);
    }
}
