namespace Harness.Analysis.Lists;

/// <summary>Sorts by numbers alone, which for a million responses is several times faster than OrderBy.</summary>
internal static class StableOrder
{
    /// <summary>Sorts both by the keys. Places with equal keys stay in rising order.</summary>
    public static void Sort(Span<double> keys, Span<int> places)
    {
        keys.Sort(places);
        var from = 0;
        for (var to = 1; to <= keys.Length; to++)
        {
            if (to < keys.Length && keys[to] == keys[from])
                continue;
            if (to - from > 1)
                places[from..to].Sort();
            from = to;
        }
    }

    /// <returns>The places of the keys, from the lowest key on.</returns>
    public static int[] Of(double[] keys)
    {
        var places = Enumerable.Range(0, keys.Length).ToArray();
        Sort(keys, places);
        return places;
    }
}
