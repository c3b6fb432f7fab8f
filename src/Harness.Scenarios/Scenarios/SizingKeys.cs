using Harness.Analysis.Sizing;
using Harness.Control.Yaml;
using Harness.Protocol;

namespace Harness.Control.Scenarios;

/// <summary>The keys under <c>sizing</c>, for a command line to offer as flags.</summary>
public static class SizingKeys
{
    /// <summary>The spread changes each run's interval, so its flag is among those for reading runs.</summary>
    private static readonly IReadOnlyList<Key> Keys =
    [
        .. Key.Of(typeof(SizingPlan)).Where(key => key.Property.Name != nameof(SizingPlan.Spread)),
    ];

    public static IEnumerable<(string Name, string Description, string Placeholder)> All =>
        Keys.Select(key => (key.Name, DescriptionOf(key), PlaceholderOf(key)));

    public static SizingPlan Override(SizingPlan stored, IEnumerable<(string Name, string Text)> given)
    {
        var plan = stored with { };
        var problems = new List<string>();
        foreach (var (name, text) in given)
        {
            var key = Keys.Single(key => key.Name == name);
            var (value, expected) = Scalars.Parse(text, key.Type, key);
            if (value is null)
            {
                var flag = $"--{name.Replace('_', '-')}";
                var hint = IsShare(key) ? ", as a fraction: 0.2 is 20%" : "";
                problems.Add($"{flag} must be {expected}{hint}.");
            }
            else
            {
                key.Property.SetValue(plan, value);
            }
        }
        return problems.Count == 0 ? plan : throw new BadInputException(problems);
    }

    private static string DescriptionOf(Key key)
    {
        var usual = key.Property.GetValue(new SizingPlan());
        return usual is null ? key.Description : $"{key.Description} The default is {usual}.";
    }

    private static string PlaceholderOf(Key key) =>
        key switch
        {
            _ when key.Type == typeof(TimeSpan) => "TIME",
            _ when key.Type == typeof(string) => "TEXT",
            _ when IsShare(key) => "F",
            _ => "N",
        };

    /// <summary>Counts, prices and times have far wider ranges than a share has. Growth may pass 100%.</summary>
    private static bool IsShare(Key key) => key.Range?.Most <= 10;
}
