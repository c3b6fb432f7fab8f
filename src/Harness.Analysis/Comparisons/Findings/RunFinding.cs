using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>A finding of one counted run.</summary>
internal sealed record RunFinding(string Run, Finding Finding)
{
    /// <summary>By the runs' names, so that the order in which they were given changes nothing.</summary>
    public static IEnumerable<RunFinding> AllOf(Configuration configuration) =>
        from run in configuration.Valid.OrderBy(run => run.Name, StringComparer.Ordinal)
        from finding in run.Result?.Findings ?? []
        select new RunFinding(run.Name, finding);

    /// <summary>
    /// Each kind of doubt once, with the evidence of the first run that has it and the names of the others.
    /// </summary>
    public static IEnumerable<Finding> Doubts(Configuration configuration) =>
        AllOf(configuration)
            .Where(each => each.Finding.Doubt is not null)
            .GroupBy(each => each.Finding.Id)
            .Select(alike => Restate([.. alike], configuration));

    private static Finding Restate(List<RunFinding> alike, Configuration configuration)
    {
        var first = alike[0];
        var others = alike.Select(each => each.Run).Where(run => run != first.Run).Distinct().ToList();
        var message = $"In run {first.Run} of {configuration.Name}: {first.Finding.Message}";
        if (others.Count > 0)
            message += $" {Say.Count(others.Count, "more run")} had this too: {string.Join(", ", others)}.";

        var where = others.Count == 0 ? "" : $" and {Say.Count(others.Count, "other")}";
        var doubt =
            configuration.Valid.Count == 1 ? first.Finding.Doubt : $"{first.Finding.Doubt} (run {first.Run}{where})";
        return first.Finding with { Message = message, Doubt = doubt };
    }
}
