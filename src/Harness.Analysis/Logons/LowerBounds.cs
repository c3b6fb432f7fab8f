namespace Harness.Analysis.Logons;

/// <summary>
/// What never ended took at least as long as it was seen to run. That may raise a mean, and must never lower one.
/// </summary>
internal static class LowerBounds
{
    /// <returns>All that finished, and those of the others that raise their mean. None when none finished.</returns>
    public static List<T> Counted<T>(IEnumerable<T> all, Func<T, double> ms, Func<T, bool> isUnfinished)
    {
        var byState = all.ToLookup(isUnfinished);
        var counted = byState[false].ToList();
        var sum = counted.Sum(ms);
        foreach (var bound in byState[true].OrderByDescending(ms))
        {
            if (counted.Count == 0 || ms(bound) <= sum / counted.Count)
                break;

            counted.Add(bound);
            sum += ms(bound);
        }

        return counted;
    }

    public static List<Logon> Counted(IEnumerable<Logon> logons) =>
        Counted(logons, logon => logon.TotalMs, logon => logon.Unfinished);
}
