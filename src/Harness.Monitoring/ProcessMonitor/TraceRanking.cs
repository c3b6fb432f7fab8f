using System.Text.RegularExpressions;
using Harness.Analysis.Imports;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>Joins the tallies of a trace's parts, and keeps the largest of each list.</summary>
internal static partial class TraceRanking
{
    private const int MostListed = 50;

    public static Trace Of(IReadOnlyList<Trace> parts)
    {
        IEnumerable<Tally> All(Func<Trace, IEnumerable<Tally>> list) => parts.SelectMany(list);

        // The same key has another path for each user.
        var keys = All(part => part.Keys).Select(key => key with { Name = UserSid().Replace(key.Name, "<user>") });
        return parts[0] with
        {
            Classes = Ranked(All(part => part.Classes)),
            Operations = Ranked(All(part => part.Operations)),
            Access = Ranked(All(part => part.Access)),
            Processes = LargestOfEachClass(All(part => part.Processes)),
            Results = LargestOfEachClass(All(part => part.Results)),
            Hives = LargestOfEachClass(All(part => part.Hives)),
            Keys = LargestOfEachClass(keys),
            Extensions = Ranked(All(part => part.Extensions)),
        };
    }

    private static List<Tally> LargestOfEachClass(IEnumerable<Tally> tallies) =>
        [.. tallies.GroupBy(tally => tally.Class).SelectMany(ofClass => Ranked(ofClass).Take(MostListed))];

    private static List<Tally> Ranked(IEnumerable<Tally> tallies) =>
        [
            .. tallies
                .Where(tally => tally.Count > 0)
                .GroupBy(tally => $"{tally.Class}\n{tally.Extension}\n{tally.Name}", StringComparer.OrdinalIgnoreCase)
                .Select(same => same.Aggregate(Join))
                .OrderByDescending(tally => tally.TotalMs)
                .ThenByDescending(tally => tally.Count)
                .ThenBy(tally => tally.Name),
        ];

    /// <summary>A time stays missing only if both lack it.</summary>
    private static Tally Join(Tally one, Tally other) =>
        one with
        {
            Count = one.Count + other.Count,
            TotalMs = (one.TotalMs + other.TotalMs) ?? one.TotalMs ?? other.TotalMs,
            WaitMs = (one.WaitMs + other.WaitMs) ?? one.WaitMs ?? other.WaitMs,
            MaxMs = new[] { one.MaxMs, other.MaxMs }.Max(),
        };

    [GeneratedRegex(@"S-1-(5-21|12-1)(-[0-9]+)+", RegexOptions.IgnoreCase)]
    private static partial Regex UserSid();
}
