using System.Text;

namespace Harness.Workloads;

/// <summary>The same text-like bytes on every machine and runtime, so that compressing them is the same work.</summary>
internal static class FixedText
{
    private const int ParagraphLength = 400;
    private const int ParagraphStride = 397;
    private const uint Seed = 2463534242;

    // Larger than Deflate's window, so a repeated block is new work.
    private static readonly byte[] Block = Generate(64 * 1024);

    public static void WriteTo(Stream stream, long size, CancellationToken cancel)
    {
        for (var left = size; left > 0; left -= Block.Length)
        {
            cancel.ThrowIfCancellationRequested();
            stream.Write(Block, 0, (int)Math.Min(left, Block.Length));
        }
    }

    public static string Paragraph(int number)
    {
        var start = number * ParagraphStride % (Block.Length - ParagraphLength);
        return Encoding.ASCII.GetString(Block, start, ParagraphLength).Trim() + ".";
    }

    /// <summary>The next number of Marsaglia's xorshift32, which is the same on every runtime.</summary>
    public static uint Next(ref uint state)
    {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        return state;
    }

    private static byte[] Generate(int size)
    {
        var text = new byte[size];
        var state = Seed;
        for (var at = 0; at < size; )
        {
            // The product of two draws favours a few words, as language does.
            var word = 1 + (Next(ref state) % 48 * (Next(ref state) % 48));
            for (var letters = 2 + (word % 8); letters > 0 && at < size; letters--)
                text[at++] = (byte)('a' + (Next(ref word) % 26));
            if (at < size)
                text[at++] = (byte)' ';
        }

        return text;
    }
}
