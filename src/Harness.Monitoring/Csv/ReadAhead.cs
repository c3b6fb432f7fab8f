namespace Harness.Monitoring.Csv;

/// <summary>Reads and decodes the next block of a text on another thread, while this one is parsed.</summary>
internal sealed class ReadAhead(TextReader text) : TextReader
{
    private const int BlockLength = 1 << 19;

    private char[] _block = [];
    private int _position;
    private int _length;
    private Task<(char[] Block, int Length)>? _next;

    public override int Read(Span<char> buffer)
    {
        if (_position == _length)
            TakeNextBlock();
        var count = Math.Min(buffer.Length, _length - _position);
        _block.AsSpan(_position, count).CopyTo(buffer);
        _position += count;
        return count;
    }

    public override int Read(char[] buffer, int index, int count) => Read(buffer.AsSpan(index, count));

    protected override void Dispose(bool disposing)
    {
        // A fault in a block that nobody asked for is of no interest.
        if (_next is { } reading)
            Task.WaitAny(reading);
        text.Dispose();
        base.Dispose(disposing);
    }

    private void TakeNextBlock()
    {
        var used = _block.Length > 0 ? _block : new char[BlockLength];
        (_block, _length) = _next is null ? Fill(new char[BlockLength]) : _next.GetAwaiter().GetResult();
        _position = 0;
        _next = Task.Run(() => Fill(used));
    }

    private (char[] Block, int Length) Fill(char[] block) => (block, text.Read(block, 0, block.Length));
}
