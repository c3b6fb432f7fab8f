using System.Collections;

namespace Harness.Analysis.Lists;

/// <summary>
/// For millions of items. A list would copy them each time that it doubles, and leave as much garbage.
/// </summary>
public sealed class PagedList<T> : IReadOnlyList<T>
{
    private const int PageSize = 1 << 10;

    private readonly List<T[]> _pages = [];

    public int Count { get; private set; }

    internal IEnumerable<ArraySegment<T>> Pages =>
        _pages.Select((page, number) => new ArraySegment<T>(page, 0, Math.Min(PageSize, Count - (number * PageSize))));

    public T this[int index]
    {
        get
        {
            ArgumentOutOfRangeException.ThrowIfGreaterThanOrEqual((uint)index, (uint)Count, nameof(index));
            return _pages[index / PageSize][index % PageSize];
        }
    }

    public void Add(T item)
    {
        if (Count % PageSize == 0)
            _pages.Add(new T[PageSize]);
        _pages[^1][Count % PageSize] = item;
        Count++;
    }

    public IEnumerator<T> GetEnumerator()
    {
        for (var i = 0; i < Count; i++)
            yield return this[i];
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
