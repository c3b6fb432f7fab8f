using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Harness.Analysis.Lists;

/// <summary>
/// Sorts by numbers alone, which for a million responses is several times faster than OrderBy. Places with equal keys
/// stay in rising order.
/// </summary>
internal static class StableOrder
{
    /// <returns>The places of the keys, from the lowest key on.</returns>
    public static int[] Of(double[] keys)
    {
        var places = Enumerable.Range(0, keys.Length).ToArray();
        Sort(keys, places);
        return places;
    }

    /// <summary>Sorts by group first, and within each group by a second key.</summary>
    /// <param name="groups">The group of each place. Many places share one group.</param>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static int[] Of(int[] groups, double[] thenBy)
    {
        var sizes = new Dictionary<int, int>();
        foreach (var group in groups)
            CollectionsMarshal.GetValueRefOrAddDefault(sizes, group, out _)++;

        // Each group gets a range of slots. Its entry here is its next free slot, and in the end the end of its range.
        var ends = new Dictionary<int, int>();
        var start = 0;
        foreach (var group in sizes.Keys.Order())
        {
            ends[group] = start;
            start += sizes[group];
        }

        var places = new int[groups.Length];
        var keys = new double[groups.Length];
        for (var place = 0; place < groups.Length; place++)
        {
            var slot = CollectionsMarshal.GetValueRefOrNullRef(ends, groups[place])++;
            places[slot] = place;
            keys[slot] = thenBy[place];
        }

        foreach (var (group, size) in sizes)
            Sort(keys.AsSpan(ends[group] - size, size), places.AsSpan(ends[group] - size, size));
        return places;
    }

    /// <param name="places">In rising order.</param>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static void Sort(Span<double> keys, Span<int> places)
    {
        if (IsSorted(keys))
            return;

        keys.Sort(places);

        // That sort is not stable, so each row of equal keys is put back into the order of its places.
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

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static bool IsSorted(Span<double> keys)
    {
        var inOrder = 1;
        while (inOrder < keys.Length && keys[inOrder - 1] <= keys[inOrder])
            inOrder++;
        return inOrder >= keys.Length;
    }
}
