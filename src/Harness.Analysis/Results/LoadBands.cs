using Harness.Analysis.Lists;

namespace Harness.Analysis.Results;

public static class LoadBands
{
    /// <summary>Groups items into at most so many bands of load, of equal width and in order.</summary>
    public static IEnumerable<IReadOnlyList<T>> Of<T>(IReadOnlyCollection<T> items, Func<T, int> load, int most)
    {
        var all = items as IReadOnlyList<T> ?? [.. items];
        var loads = all.Select(load).ToArray();
        if (loads.Length == 0)
            return [];

        var lowest = loads.Min();
        var width = 1 + ((loads.Max() - lowest) / most);
        var places = Enumerable.Range(0, most).Select(_ => new PagedList<int>()).ToArray();
        for (var place = 0; place < loads.Length; place++)
            places[(loads[place] - lowest) / width].Add(place);
        return places.Where(band => band.Count > 0).Select(all.At);
    }
}
