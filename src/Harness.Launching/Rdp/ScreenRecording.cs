namespace Harness.Launching.Rdp;

/// <summary>
/// What a host has drawn during a logon, as it was sent. It is decoded only when a picture is asked for. Codecs build
/// on earlier updates, so decoding cannot simply begin at that moment.
/// </summary>
/// <param name="decodesAtOnce">Decodes each update as it comes. Nothing is stored then, so there is no limit.</param>
internal sealed class ScreenRecording(bool decodesAtOnce) : IDisposable
{
    private const int MostMegabytes = 32;
    private const int MostBytes = MostMegabytes * 1024 * 1024;

    private readonly object _gate = new();
    private readonly NativeCopies _copies = new();
    private List<(UpdateKind Kind, nint Message)> _updates = [];
    private ScreenDecoder? _decoder;
    private uint _width;
    private uint _height;
    private bool _hasFrame;
    private volatile string? _whyDropped;

    /// <summary>Call it at each connection. A broker's redirection makes two.</summary>
    public void Restart(uint width, uint height)
    {
        lock (_gate)
        {
            Clear();
            _width = width;
            _height = height;
        }
    }

    public void Add(UpdateKind kind, nint message)
    {
        lock (_gate)
        {
            if (_whyDropped is not null)
                return;

            var completesFrame = !kind.IsPipeline || kind == UpdateKind.EndFrame;
            _hasFrame |= completesFrame;

            if (decodesAtOnce || _decoder is not null)
                Decode().Draw(kind, message);
            else
                _updates.Add((kind, _copies.Add(message, kind.Message)));
            if (_copies.Bytes > MostBytes)
                Drop($"the host drew more than {MostMegabytes} MB during the logon");
        }
    }

    /// <returns>Why there is no picture, if there is none.</returns>
    public string? Save(string png)
    {
        lock (_gate)
        {
            if (!_hasFrame)
                return _whyDropped ?? "the host drew nothing";
            var decoder = Decode();
            if (_whyDropped is not null)
                return _whyDropped;
            return decoder.TrySave(png) ? null : "libpng is missing, or could not write the file";
        }
    }

    public void NoteLoggedOn()
    {
        if (!decodesAtOnce)
            Drop("its logon had succeeded");
    }

    public void Dispose() => Drop("it was closed");

    /// <returns>A decoder that has drawn all updates so far.</returns>
    private ScreenDecoder Decode()
    {
        if (_decoder is not null)
            return _decoder;
        _decoder = new ScreenDecoder(_width, _height);
        foreach (var (kind, message) in _updates.TakeWhile(_ => _whyDropped is null))
            _decoder.Draw(kind, message);
        ForgetUpdates();
        return _decoder;
    }

    private void Drop(string why)
    {
        // Outside the lock, so that a long decoding stops, and does not hold up the worker's next order.
        _whyDropped ??= why;
        lock (_gate)
            Clear();
    }

    private void Clear()
    {
        ForgetUpdates();
        _decoder?.Dispose();
        _decoder = null;
        _hasFrame = false;
    }

    private void ForgetUpdates()
    {
        _updates = [];
        _copies.Dispose();
    }
}
