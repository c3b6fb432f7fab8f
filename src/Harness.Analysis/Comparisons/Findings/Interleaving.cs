using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>With all of one side's runs first, a slow drift passes for an effect.</summary>
internal static class Interleaving
{
    /// <summary>
    /// How far apart the two sides' mean places may be, as a share of all runs. AAABBB is 0.5 apart, and ABABAB 0.17.
    /// </summary>
    private const double MostApart = 0.35;

    public static Finding? Check(ComparedPair pair)
    {
        // The rule saw whole rounds. The reference may have run on afterwards, for other contenders.
        if (pair.Side.Configuration.Decision is not null)
            return null;

        var places = new[] { pair.Reference, pair.Side }
            .SelectMany(side =>
                side.Results.Where(result => result.Started is not null).Select(result => (Side: side, result.Started))
            )
            .OrderBy(run => run.Started)
            .Select((run, place) => (run.Side, Place: place))
            .ToLookup(run => run.Side, run => run.Place);
        var theirs = places[pair.Reference].ToList();
        var ours = places[pair.Side].ToList();
        if (Math.Min(theirs.Count, ours.Count) < 2)
            return null;

        var distance = Math.Abs(theirs.Average() - ours.Average());
        if (distance <= MostApart * (theirs.Count + ours.Count))
            return null;

        return Finding.Warning(
            "not-interleaved",
            $"The runs of {pair.Names} were made mostly one side after the other, "
                + "so anything that drifted meanwhile looks like an effect.",
            "Run them as one experiment, which alternates the configurations."
        );
    }
}
