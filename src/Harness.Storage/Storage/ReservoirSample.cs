namespace Harness.Control.Storage;

/// <summary>
/// Keeps all items up to a limit, and from then on a random choice in which each has the same chance.
/// </summary>
internal sealed class ReservoirSample<T>(int most)
{
    private readonly List<T> _kept = [];

    // Every n-th item would fall into step with a workload's loop.
    private readonly Random _random = new(Seed: 1);
    private long _seen;

    public IReadOnlyList<T> Kept => _kept;

    public void Add(T item)
    {
        _seen++;
        if (_kept.Count < most)
        {
            _kept.Add(item);
            return;
        }

        var place = _random.NextInt64(_seen);
        if (place < most)
            _kept[(int)place] = item;
    }
}
