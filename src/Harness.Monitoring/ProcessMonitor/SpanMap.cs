using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>
/// Looks a cell up in any letter case without making a string of it. Past a limit, all new names share one entry.
/// </summary>
internal sealed class SpanMap<T>(Func<string, T> create)
{
    public const string Rest = "(all others)";

    private const int MostEntries = 100_000;
    private const int LongestName = 300;

    private readonly List<Entry> _entries = [];
    private readonly Dictionary<int, Entry> _byHash = [];
    private Entry? _latest;

    public IEnumerable<(string Name, T Value)> Entries => _entries.Select(entry => (entry.Name, entry.Value));

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public T Get(ReadOnlySpan<char> name)
    {
        // A row mostly has the process, the result and the hive of the row before it.
        if (_latest is null || !name.SequenceEqual(_latest.Name))
            _latest = Find(name[..Math.Min(name.Length, LongestName)]);
        return _latest.Value;
    }

    /// <summary>Four letters at a time. The hash of a string would take a fifth of a whole import.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static int HashInAnyCase(ReadOnlySpan<char> name)
    {
        const ulong CaseBits = 0x0020_0020_0020_0020;
        const ulong BitsBeyondAscii = 0xFF80_FF80_FF80_FF80;
        var hash = 0u;
        var allBits = 0ul;
        var fours = MemoryMarshal.Cast<char, ulong>(name);
        foreach (var four in fours)
        {
            hash = BitOperations.Crc32C(hash, four | CaseBits);
            allBits |= four;
        }

        foreach (var letter in name[(4 * fours.Length)..])
        {
            hash = BitOperations.Crc32C(hash, letter | CaseBits);
            allBits |= letter;
        }

        var isAscii = (allBits & BitsBeyondAscii) == 0;
        return isAscii ? (int)hash : string.GetHashCode(name, StringComparison.OrdinalIgnoreCase);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private Entry Find(ReadOnlySpan<char> name)
    {
        var hash = HashInAnyCase(name);
        _byHash.TryGetValue(hash, out var first);
        for (var entry = first; entry is not null; entry = entry.NextOfHash)
        {
            if (name.SequenceEqual(entry.Name) || name.Equals(entry.Name, StringComparison.OrdinalIgnoreCase))
                return entry;
        }

        if (_entries.Count >= MostEntries && !name.SequenceEqual(Rest))
            return Find(Rest);

        var text = name.ToString();
        var added = new Entry(text, create(text), NextOfHash: first);
        _entries.Add(added);
        _byHash[hash] = added;
        return added;
    }

    private sealed record Entry(string Name, T Value, Entry? NextOfHash);
}
