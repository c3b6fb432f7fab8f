using System.Runtime.CompilerServices;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>Looks a cell up in any letter case without making a string of it. Past a limit, all new names share one entry.</summary>
internal sealed class SpanMap<T>(Func<string, T> create)
{
    public const string Rest = "(all others)";

    private const int MostEntries = 100_000;

    private readonly Dictionary<ReadOnlyMemory<char>, T> _entries = new(new AnyCase());
    private readonly char[] _key = new char[300];

    public IEnumerable<(string Name, T Value)> Entries => _entries.Select(entry => (entry.Key.ToString(), entry.Value));

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public T Get(ReadOnlySpan<char> name)
    {
        name = name[..Math.Min(name.Length, _key.Length)];
        name.CopyTo(_key);
        if (_entries.TryGetValue(_key.AsMemory(0, name.Length), out var known))
            return known;
        if (_entries.Count >= MostEntries && !name.SequenceEqual(Rest))
            return Get(Rest);
        var text = name.ToString();
        return _entries[text.AsMemory()] = create(text);
    }

    private sealed class AnyCase : IEqualityComparer<ReadOnlyMemory<char>>
    {
        public bool Equals(ReadOnlyMemory<char> x, ReadOnlyMemory<char> y) =>
            x.Span.Equals(y.Span, StringComparison.OrdinalIgnoreCase);

        public int GetHashCode(ReadOnlyMemory<char> obj) =>
            string.GetHashCode(obj.Span, StringComparison.OrdinalIgnoreCase);
    }
}
