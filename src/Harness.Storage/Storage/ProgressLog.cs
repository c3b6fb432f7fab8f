using System.Collections;

namespace Harness.Control.Storage;

/// <summary>
/// One session's progress, as stretches without a silence. It grows with the silences, not with the hours.
/// </summary>
internal sealed class ProgressLog(double silentAfterMs)
{
    private readonly List<Stretch> _stretches = [];

    /// <summary>In any order, though mostly the latest comes last.</summary>
    public void Add(double atMs)
    {
        var before = _stretches.Count - 1;
        while (before >= 0 && _stretches[before].FromMs > atMs)
            before--;

        // The time extends the stretch before it, or after a silence starts a new one.
        var extendsBefore = before >= 0 && atMs - _stretches[before].ToMs <= silentAfterMs;
        var own = extendsBefore ? before : before + 1;
        if (extendsBefore)
            _stretches[own] = _stretches[own] with { ToMs = Math.Max(atMs, _stretches[own].ToMs) };
        else
            _stretches.Insert(own, new Stretch(atMs, atMs));

        // That may have closed the gap to the next stretch.
        var next = own + 1;
        if (next < _stretches.Count && _stretches[next].FromMs - _stretches[own].ToMs <= silentAfterMs)
        {
            _stretches[own] = _stretches[own] with { ToMs = _stretches[next].ToMs };
            _stretches.RemoveAt(next);
        }
    }

    /// <summary>
    /// The true ends of each stretch, and between them times that are close enough to show no silence.
    /// </summary>
    public IReadOnlyList<double> Times() => new SpacedTimes([.. _stretches], spacingMs: silentAfterMs / 2);

    private readonly record struct Stretch(double FromMs, double ToMs);

    private sealed class SpacedTimes(Stretch[] stretches, double spacingMs) : IReadOnlyList<double>
    {
        public int Count => stretches.Sum(stretch => GapsIn(stretch) + 1);

        public double this[int index] => All().ElementAt(index);

        public IEnumerator<double> GetEnumerator() => All().GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private int GapsIn(Stretch stretch) => (int)Math.Ceiling((stretch.ToMs - stretch.FromMs) / spacingMs);

        private IEnumerable<double> All()
        {
            foreach (var stretch in stretches)
            {
                var gaps = GapsIn(stretch);
                for (var i = 0; i < gaps; i++)
                    yield return stretch.FromMs + (i * spacingMs);
                yield return stretch.ToMs;
            }
        }
    }
}
