using System.Text;

namespace Harness.Monitoring.Importing;

/// <summary>The bytes of a file up to or from the end of a line near its middle.</summary>
internal sealed record FileHalf(long From, long To)
{
    private const int SearchedBytes = 1 << 16;
    private const int ComparedLetters = 20;

    /// <returns>Null unless the file is plain UTF-8, in which a line's end can be found from anywhere.</returns>
    public static (FileHalf First, FileHalf Second)? Cut(ExportFile file)
    {
        if (file.IsSheet || file.Options.Encoding is not null)
            return null;

        using var bytes = ExportSource.OpenBytes(file.Path);
        var block = new byte[SearchedBytes];
        var start = Encoding.UTF8.GetString(block, 0, bytes.Read(block)).TrimStart('\uFEFF');
        // Gzipped text and UTF-16 read differently.
        if (string.CompareOrdinal(start, 0, file.Head, 0, ComparedLetters) != 0)
            return null;

        var middle = bytes.Length / 2;
        bytes.Position = middle;
        var lineEnd = block.AsSpan(0, bytes.Read(block)).IndexOf((byte)'\n');
        if (lineEnd < 0)
            return null;

        var cut = middle + lineEnd + 1;
        return (new FileHalf(0, cut), new FileHalf(cut, bytes.Length));
    }

    public Stream Open(string path) => new StreamUpTo(path, To) { Position = From };

    private sealed class StreamUpTo(string path, long end)
        : FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite, bufferSize: 0)
    {
        public override int Read(byte[] buffer, int offset, int count) =>
            base.Read(buffer, offset, (int)Math.Min(count, end - Position));
    }
}
