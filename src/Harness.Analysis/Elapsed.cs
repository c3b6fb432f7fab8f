namespace Harness.Analysis;

/// <summary>A place in a test, or its length, as people read it from a clock.</summary>
public static class Elapsed
{
    /// <summary>Such as "45 s", "2 min 30 s" or "3 h 15 min".</summary>
    public static string Spell(double ms)
    {
        var seconds = (long)Math.Round(ms / 1000);
        var minutes = (long)Math.Round(ms / 60_000);
        return seconds switch
        {
            < 10 => $"{ms / 1000:0.#} s",
            < 60 => $"{seconds} s",
            < 3600 => WithRest($"{seconds / 60} min", seconds % 60, "s"),
            _ => WithRest($"{minutes / 60} h", minutes % 60, "min"),
        };
    }

    private static string WithRest(string whole, long rest, string unit) =>
        rest == 0 ? whole : $"{whole} {rest} {unit}";
}
