namespace Harness.Analysis.Comparisons;

/// <summary>Follows a change in logon time down the drill-down, always into the part that changed by the most milliseconds.</summary>
internal static class LogonChange
{
    /// <returns>The rest of a sentence about the configuration; null when its logons have no parts.</returns>
    public static string? Describe(IReadOnlyList<FigureComparison> figures)
    {
        var parts = figures
            .Where(figure => figure is { Figure.Branch: not null, Ratio: not null, Window: not Window.WholeRun })
            .ToList();
        var logon = figures.FirstOrDefault(figure =>
            figure
                is { Metric: "logon" or "logon" + Figure.EqualLoadSuffix, Ratio: not null, Window: not Window.WholeRun }
        );
        var phases = parts.Where(figure => figure.Metric.StartsWith("logon.", StringComparison.Ordinal)).ToList();
        var top =
            logon is not null && phases.Count > 0
                ? logon
                : parts.Find(figure => figure.Figure.Branch == LogonReadings.TracedRegistry);
        if (top is null)
            return null;

        var steps = new List<string>();
        for (var branch = top.Figure.Branch; top.Verdict is not (Verdict.Equivalent or Verdict.Inconclusive); )
        {
            var next = (branch is null ? phases : parts)
                .Where(figure => Parent(figure.Figure.Branch!) == branch)
                .MaxBy(figure => Math.Sign(top.Ratio!.Value - 1) * (figure.Value - figure.ReferenceValue));
            if (next is null || next.Ratio == 1)
                break;
            steps.Add($"{next.Figure.Branch!.Split('\t')[^1]} at {Say.Change(next.Ratio)}");
            branch = next.Figure.Branch;
        }
        var verdict = top.Verdict switch
        {
            null => ", with no verdict",
            Verdict.Inconclusive => ", which is no clear change",
            Verdict.Equivalent => ", which is equivalent",
            _ => "",
        };
        return $"takes {Say.Change(top.Ratio)} the {(top == logon ? "logon" : "traced registry")} time{verdict}."
            + (
                steps.Count == 0
                    ? ""
                    : $" The largest change is in {string.Join(", and there in ", steps).Replace("Traced ", "traced ", StringComparison.Ordinal)}."
            );
    }

    private static string? Parent(string branch) => branch.LastIndexOf('\t') is >= 0 and var tab ? branch[..tab] : null;
}
