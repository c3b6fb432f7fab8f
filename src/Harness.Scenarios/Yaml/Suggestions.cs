using Fastenshtein;

namespace Harness.Control.Yaml;

/// <summary>Finds the name that a user probably meant, for "Did you mean …?".</summary>
internal static class Suggestions
{
    private const int TyposAlwaysAllowed = 2;
    private const int LettersPerTypo = 3;

    /// <returns>Null when no valid name is close to it.</returns>
    public static string? Nearest(string name, IEnumerable<string> valid)
    {
        int TyposTo(string choice) => Levenshtein.Distance(name.ToLowerInvariant(), choice);

        bool IsClose(string choice)
        {
            var typosAllowed = Math.Max(TyposAlwaysAllowed, choice.Length / LettersPerTypo);
            var isOneOfItsWords = choice.Split('_').Contains(name);
            return TyposTo(choice) <= typosAllowed || isOneOfItsWords;
        }

        return valid.Where(IsClose).OrderBy(TyposTo).FirstOrDefault();
    }

    /// <returns>A sentence that names the nearest valid name, or else all of them.</returns>
    public static string Hint(string name, IReadOnlyCollection<string> valid) =>
        Nearest(name, valid) is { } nearest
            ? $"Did you mean '{nearest}'?"
            : $"Expected one of: {string.Join(", ", valid)}.";
}
