using Harness.Analysis.Findings;

namespace Harness.Analysis.Comparisons.Findings;

/// <summary>
/// The runs of one configuration are repeats of one test on one kind of host, or they have no common capacity.
/// </summary>
internal static class MixedConfiguration
{
    private const int MostNamed = 6;

    /// <summary>Each repeat has its own seed, and a broker may hand out other machines of the same kind.</summary>
    private static readonly string[] MayDiffer = ["seed", Difference.SessionHosts];

    public static Finding? Check(Configuration configuration)
    {
        var differences = DifferencesIn(configuration);
        var mismatches = Comparability.MismatchesAmong(configuration.Valid);
        if (differences.Count == 0 && mismatches.Count == 0)
            return null;

        var unlike = string.Join(" and ", mismatches.Select(Comparability.Describe));
        var sentences = new List<string>();
        if (mismatches.Count > 0)
            sentences.Add(
                $"The runs of {configuration.Name} {unlike}, so they are not averaged: the lowest capacity is used."
            );
        if (differences.Count > 0)
            sentences.Add($"The runs of {configuration.Name} differ in {List(differences)}.");
        return Finding.Warning(
            "mixed-configuration",
            string.Join(' ', sentences),
            "Group only runs with the same settings and the same kind of host."
        ) with
        {
            Doubt = mismatches.Count > 0 ? $"the runs {unlike}" : $"the runs differ in {Keys(differences)}",
        };
    }

    private static List<Difference> DifferencesIn(Configuration configuration)
    {
        // A model is what its settings say, and nothing more.
        var isModelled = configuration.Results.All(result => result.Simulated);
        return
        [
            .. Difference
                .Among([configuration])
                .Where(difference => !MayDiffer.Contains(difference.Key))
                .Where(difference => difference.Kind == DifferenceKind.Setting || !isModelled),
        ];
    }

    private static string Keys(List<Difference> differences) => Say.List(differences.Select(each => each.Key), most: 1);

    private static string List(List<Difference> differences)
    {
        static string WithValues(Difference difference)
        {
            var values = string.Join(" or ", difference.Values.Values.Single().Order());
            return $"{difference.Key} ({values})";
        }

        return Say.List(differences.Select(WithValues), MostNamed);
    }
}
