using System.Text;

namespace Harness.Control.Storage;

/// <summary>
/// Parses the UTF-8 cells of a column that repeats a few words. Each word is parsed once, unless another word with the
/// same hash has taken its slot.
/// </summary>
internal sealed class WordCache<T>(Func<string, T> parse)
{
    private const int Slots = 1 << 12;

    private readonly (byte[]? Word, T Value)[] _known = new (byte[]?, T)[Slots];

    public T Of(ReadOnlySpan<byte> word)
    {
        var hash = 0;
        foreach (var letter in word)
            hash = (hash * 31) + letter;

        ref var known = ref _known[hash & (Slots - 1)];
        if (known.Word is null || !word.SequenceEqual(known.Word))
            known = (word.ToArray(), parse(Encoding.UTF8.GetString(word)));
        return known.Value;
    }
}
