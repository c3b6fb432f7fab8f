using System.Collections;

namespace Harness.Analysis.Lists;

/// <summary>Some items of a list, without a copy of them. Each copy of a million responses is 32 MB.</summary>
internal static class ListViews
{
    public static IReadOnlyList<T> Having<T>(this IReadOnlyList<T> all, Func<T, bool> isWanted)
    {
        var places = new PagedList<int>();
        for (var place = 0; place < all.Count; place++)
        {
            if (isWanted(all[place]))
                places.Add(place);
        }

        return places.Count == all.Count ? all : all.At(places);
    }

    public static IReadOnlyList<T> At<T>(this IReadOnlyList<T> all, IReadOnlyList<int> places) =>
        new View<T>(all, places);

    internal static IReadOnlyList<T> Slice<T>(this IReadOnlyList<T> all, Range range)
    {
        var (from, count) = range.GetOffsetAndLength(all.Count);
        return all.At([.. Enumerable.Range(from, count)]);
    }

    private sealed class View<T>(IReadOnlyList<T> all, IReadOnlyList<int> places) : IReadOnlyList<T>
    {
        public int Count => places.Count;

        public T this[int index] => all[places[index]];

        public IEnumerator<T> GetEnumerator()
        {
            var count = Count;
            for (var i = 0; i < count; i++)
                yield return all[places[i]];
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
