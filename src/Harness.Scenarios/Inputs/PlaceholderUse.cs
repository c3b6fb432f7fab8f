using System.Text.RegularExpressions;
using Harness.Protocol.Workloads;

namespace Harness.Control.Inputs;

/// <summary>
/// A name in braces in one of a step's texts. It may be a placeholder, or text that only looks like one.
/// </summary>
internal sealed partial record PlaceholderUse(string Name, TextUse Use)
{
    public static IEnumerable<PlaceholderUse> In(Workload workload) => workload.AllSteps().SelectMany(In).Distinct();

    public static List<PlaceholderUse> In(Step step)
    {
        var found = new List<PlaceholderUse>();
        string Collect(string text, TextUse use)
        {
            found.AddRange(In(text, use));
            return text;
        }

        new StepTexts(Collect).Change(step);
        return found;
    }

    public static IEnumerable<PlaceholderUse> In(string text, TextUse use) =>
        NameInBraces().Matches(text).Select(match => new PlaceholderUse(match.Groups["name"].Value, use));

    /// <summary>The user's own names after this prefix, such as the columns after <c>data.</c>.</summary>
    public static List<string> NamesAfter(string prefix, Workload workload) =>
        [.. In(workload).Select(use => use.After(prefix)).OfType<string>().Distinct()];

    public string? After(string prefix) =>
        Name.StartsWith(prefix, StringComparison.Ordinal) ? Name[prefix.Length..] : null;

    public override string ToString() => $"{{{Name}}}";

    /// <summary>A shell's ${NAME} and a GUID are not meant.</summary>
    [GeneratedRegex(@"\{(?<name>[A-Za-z_]+\.[^{}]*)\}|(?<!\$)\{(?<name>[A-Za-z_]\w*)\}")]
    private static partial Regex NameInBraces();
}
