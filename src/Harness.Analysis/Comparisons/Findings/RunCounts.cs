using Harness.Analysis.Findings;
using Harness.Analysis.Statistics;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>Whether a configuration has enough runs that count.</summary>
internal static class RunCounts
{
    private static readonly string Repeat =
        $"Real runs vary by 1 to 3%. Make at least {LogSample.LeastRuns} of each configuration, and better 5.";

    public static Finding? Few(Side side) =>
        side.Runs switch
        {
            _ when side.Configuration.Imports is not null => ImportedSideChecks.Few(side),
            0 => Finding.Error(
                "no-valid-run",
                $"{side.Name} has no valid run.",
                "Fix what made its runs invalid, and run again."
            ),
            1 => Finding.Warning(
                "single-run",
                $"{side.Name} has a single run, which gives a ratio but no verdict.",
                Repeat
            ),
            < LogSample.LeastRuns => Finding.Warning(
                "too-few-runs",
                $"{side.Name} has only {side.Runs} runs, which give a ratio but no verdict.",
                Repeat
            ),
            _ => null,
        };

    public static Finding? LeftOut(Configuration side)
    {
        var leftOut = side.Runs.Where(run => run.LeftOut is not null).ToList();
        if (leftOut.Count == 0)
            return null;

        var first = leftOut[0];
        var reason = first.LeftOut!.TrimEnd('.');
        var message =
            $"{side.Name} has {Say.Count(leftOut.Count, side.Unit)} left out. The first is {first.Name}: {reason}.";
        var remedy = side.Imports is null
            ? "If one configuration fails more often than the others, that is a result too."
            : "Export whole days of machines that have users.";
        return Finding.Warning("runs-left-out", message, remedy);
    }

    /// <summary>
    /// A warning that makes a capacity doubtful is shown whole elsewhere. Of each other, one run's words are quoted.
    /// </summary>
    public static Finding? Warned(Configuration side)
    {
        var warnings = RunFinding
            .AllOf(side)
            .Where(each => each.Finding is { Severity: Severity.Warning, Id: not NeverSaturated.Id })
            .GroupBy(each => each.Finding.Id)
            .ToList();
        if (warnings.Count == 0)
            return null;

        var sentences = warnings.Select(alike => Describe([.. alike], side));
        return Finding.Warning("run-warnings", string.Join(' ', sentences), "See those runs' own reports.");
    }

    /// <param name="alike">The warnings with one id.</param>
    private static string Describe(List<RunFinding> alike, Configuration side)
    {
        var first = alike[0];
        var affected = alike.DistinctBy(each => each.Run).Count();
        var runs = $"{WhichRuns(affected, side.Valid.Count)} of {side.Name}";
        if (first.Finding.Doubt is not null)
            return $"The warning {first.Finding.Id} applies to {runs}.";

        var allSayTheSame = alike.TrueForAll(each => each.Finding.Message == first.Finding.Message);
        var example = affected == side.Valid.Count && allSayTheSame ? "" : $", as in run {first.Run}";
        return $"In {runs}{example} ({first.Finding.Id}): {first.Finding.Message}";
    }

    private static string WhichRuns(int affected, int all)
    {
        if (affected < all)
            return $"{affected} of the {all} runs";
        return all switch
        {
            1 => "the only run",
            2 => "both runs",
            _ => $"all {all} runs",
        };
    }
}
