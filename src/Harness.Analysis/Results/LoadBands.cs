namespace Harness.Analysis.Results;

public static class LoadBands
{
    /// <summary>Groups items into at most so many bands of load, of equal width and in order.</summary>
    public static IEnumerable<IReadOnlyList<T>> Of<T>(IReadOnlyCollection<T> items, Func<T, int> load, int most)
    {
        var (lowest, highest) = items.Count == 0 ? (0, 0) : (items.Min(load), items.Max(load));
        var width = 1 + ((highest - lowest) / most);
        return items
            .GroupBy(item => (load(item) - lowest) / width)
            .OrderBy(band => band.Key)
            .Select(band => band.ToList());
    }
}
