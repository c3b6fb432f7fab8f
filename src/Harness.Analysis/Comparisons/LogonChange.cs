namespace Harness.Analysis.Comparisons;

/// <summary>
/// Follows a change in logon time down the drill-down, always into the part that changed by the most milliseconds.
/// </summary>
internal static class LogonChange
{
    /// <returns>Null when the configuration's logons have no parts.</returns>
    public static string? Describe(IReadOnlyList<FigureComparison> figures, string reference)
    {
        var usable = figures.Where(figure => figure is { Ratio: not null, Window: not Window.WholeRun }).ToList();
        var parts = usable.FindAll(figure => figure.Figure.Branch is not null);
        var logon = usable.Find(figure => figure.Metric is "logon" or "logon" + Figure.EqualLoadSuffix);
        var phases = parts.FindAll(figure => figure.Metric.StartsWith("logon.", StringComparison.Ordinal));
        var top =
            logon is not null && phases.Count > 0
                ? logon
                : parts.Find(figure => figure.Figure.Branch == LogonReadings.TracedRegistry);
        if (top is null)
            return null;

        var subject = top == logon ? "The mean logon takes" : "Traced registry operations take";
        var verdict = top.Verdict switch
        {
            null => ", with no verdict",
            Verdict.Inconclusive => ", which is no clear change",
            Verdict.Equivalent => ", which is equivalent",
            _ => "",
        };
        var both = $"{top.SpellBoth()} for {reference}";
        var sentence = $"{subject} {Say.TimeGap(top.Ratio!.Value)} with {top.Configuration} ({both}){verdict}.";
        if (top.Verdict is Verdict.Equivalent or Verdict.Inconclusive)
            return sentence;

        var steps = Trail(top, phases, parts).Select(Name).ToList();
        return steps.Count == 0
            ? sentence
            : $"{sentence} The largest change is in {string.Join(", and there in ", steps)}.";
    }

    private static IEnumerable<FigureComparison> Trail(
        FigureComparison top,
        List<FigureComparison> phases,
        List<FigureComparison> parts
    )
    {
        var direction = Math.Sign(top.Ratio!.Value - 1);
        var branch = top.Figure.Branch;
        while (true)
        {
            var next = (branch is null ? phases : parts)
                .Where(figure => Parent(figure.Figure.Branch!) == branch)
                .MaxBy(figure => direction * (figure.Value - figure.ReferenceValue));
            if (next is null || next.Ratio == 1)
                yield break;
            yield return next;
            branch = next.Figure.Branch;
        }
    }

    private static string Name(FigureComparison part)
    {
        var name = part.Figure.Branch!.Split('\t')[^1].Replace("Traced ", "traced ", StringComparison.Ordinal);
        return $"{name} ({Say.TimeGap(part.Ratio!.Value)})";
    }

    private static string? Parent(string branch)
    {
        var lastTab = branch.LastIndexOf('\t');
        return lastTab < 0 ? null : branch[..lastTab];
    }
}
