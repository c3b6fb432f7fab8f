namespace Harness.Analysis.Trends;

/// <summary>A history in sentences, the same wherever it is shown.</summary>
internal static class HistoryWords
{
    private const int MostInAnswer = 2;
    private const int MostCompanions = 6;

    public static string Answer(History history)
    {
        var points = history.Points;
        var period =
            $"{Say.Count(points.Count, "point")} from {Day(points.Min(each => each.At))} to "
            + $"{Day(points.Max(each => each.At))}";
        string Whose(string series) => history.Series.Count > 1 ? $"{series}: " : "";

        var open = history.Trends.SelectMany(trend => trend.Changes).Where(change => change.Open).ToList();
        var belowReference = history.Trends.Where(trend =>
            trend.WorseThanReference && !trend.Changes.Any(each => each.Open)
        );
        List<string> bad =
        [
            .. history.FailedSince,
            .. history.Trends.Where(trend => trend.IsLost).Select(trend => Whose(trend.Series) + Lost(trend)),
            .. open.Select(change => Whose(change.Series) + Describe(change)),
            .. belowReference.Select(trend => Whose(trend.Series) + AgainstReference(trend)),
        ];
        if (bad.Count > 0)
            return string.Join(' ', bad.Take(MostInAnswer)) + CountOfRest(bad.Count - MostInAnswer);

        if (history.Series.All(series => series.Points.Count == 1))
            return "No series has more than one point, so there is nothing to compare yet.";

        return history.Changes.Count == 0
            ? $"No step or drift shows in {period}."
            : $"No open regression in {period}, among {Say.Count(history.Changes.Count, "change")}.";
    }

    public static string Sentence(Change change)
    {
        var companions = change.ChangedWith.Select(each => $"{each.Key} ({each.Before} to {each.After})");
        string?[] sentences =
        [
            Describe(change),
            change.ChangedWith.Count == 0
                ? null
                : $"Also changed at that time: {Say.List(companions, MostCompanions)}.",
            change.MadeGood ? "It has recovered since." : null,
            change.Accepted is { } note ? $"Accepted: {note}" : null,
        ];
        return string.Join(' ', sentences.OfType<string>());
    }

    public static string AgainstReference(Trend trend)
    {
        var ratio = trend.ReferenceRatio!.Value;
        var both = $"{trend.Figure.Spell(trend.Latest)} against {trend.Figure.Spell(trend.Reference)}";
        var belowOrAbove = ratio < 1 ? "below" : "above";
        return $"{Say.Capital(trend.Figure.Label)} is {Say.Gap(ratio)} {belowOrAbove} the reference ({both}).";
    }

    public static string Lost(Trend trend) =>
        $"{Say.Capital(trend.Figure.Label)} is missing or 0 in the newest point, "
        + $"and was {trend.Figure.Spell(trend.Levels[^1].Value)} before.";

    public static string State(Trend trend) =>
        trend switch
        {
            { IsLost: true } => "missing or 0",
            _ when trend.Changes.Any(change => change.Open) => "worse",
            { WorseThanReference: true } => "worse than the reference",
            { Latest: null } => "no new value",
            { Earlier: null } => "first value",
            { Changes: [.., var last] } when last.Accepted is not null => "accepted",
            { Changes: [.., var last] } when last.Worse == false && !trend.Changes.Any(each => each.MadeGood) =>
                "better",
            { Changes: [.., { Worse: null }] } => "changed",
            _ => "steady",
        };

    public static string Day(DateTimeOffset at) => $"{at:d MMM yyyy}";

    private static string CountOfRest(int changes)
    {
        if (changes <= 0)
            return "";

        var isOrAre = changes == 1 ? "is" : "are";
        return $" There {isOrAre} {Say.Count(changes, "more change")} for the worse.";
    }

    private static string Describe(Change change)
    {
        var figure = change.Figure;
        var size = change.Ratio >= 2 ? $"to {change.Ratio:0.#} times its level" : $"by {Say.Gap(change.Ratio)}";
        var values = $"from {figure.Spell(change.Before)} to {figure.Spell(change.After)}";
        var label = Say.Capital(figure.Label);
        if (change.Kind == ChangeKind.Step)
        {
            var fellOrRose = change.Ratio < 1 ? "fell" : "rose";
            return $"{label} {fellOrRose} {size} on {Day(change.At)}, {values}.";
        }

        var downOrUp = change.Ratio < 1 ? "down" : "up";
        return $"{label} drifted {downOrUp} {size} between {Day(change.From)} and {Day(change.At)}, {values}.";
    }
}
