using Harness.Analysis.Comparisons;

namespace Harness.Analysis.Trends;

/// <summary>What else differs between two points.</summary>
internal static class Companions
{
    private const string NotSet = "not set";

    public static List<Companion> Between(HistoryPoint before, HistoryPoint after)
    {
        var companions = Differences(before.Tags, after.Tags, before.Tags.Keys.Union(after.Tags.Keys)).ToList();
        if (before.Sample?.Result is not { } earlier || after.Sample?.Result is not { } later)
            return companions;

        var oldFacts = Difference.Environment(earlier);
        var newFacts = Difference.Environment(later);

        // A fact that one run did not record is unknown, unless it is of software, and both runs list that.
        var software =
            ListsSoftware(oldFacts) && ListsSoftware(newFacts)
                ? oldFacts.Keys.Union(newFacts.Keys).Where(IsSoftware)
                : [];
        companions.AddRange(Differences(oldFacts, newFacts, oldFacts.Keys.Intersect(newFacts.Keys).Union(software)));

        var oldSettings = earlier.Run.Setup.Settings;
        var newSettings = later.Run.Setup.Settings;
        companions.AddRange(Differences(oldSettings, newSettings, Difference.KeysBetween(oldSettings, newSettings)));
        return companions;
    }

    private static bool ListsSoftware(Dictionary<string, string> facts) => facts.Keys.Any(IsSoftware);

    private static bool IsSoftware(string fact) =>
        fact.StartsWith(Protocol.Messages.Facts.Software, StringComparison.Ordinal);

    private static IEnumerable<Companion> Differences(
        IReadOnlyDictionary<string, string> before,
        IReadOnlyDictionary<string, string> after,
        IEnumerable<string> keys
    )
    {
        foreach (var key in keys)
        {
            var oldValue = before.GetValueOrDefault(key, NotSet);
            var newValue = after.GetValueOrDefault(key, NotSet);
            if (oldValue != newValue)
                yield return new Companion(key, oldValue, newValue);
        }
    }
}
