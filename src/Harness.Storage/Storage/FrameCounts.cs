using Harness.Analysis.Runs;

namespace Harness.Control.Storage;

/// <summary>Finds where the total of a client's frames stood still.</summary>
internal sealed class FrameCounts
{
    private readonly List<FrameGap> _gaps = [];
    private double? _frames;
    private double _sinceMs;

    public IReadOnlyList<FrameGap> Gaps => _gaps;

    /// <summary>To be called in order of time.</summary>
    public void Add(double atMs, double frames)
    {
        if (frames != _frames)
        {
            _frames = frames;
            _sinceMs = atMs;
            return;
        }

        // The count still stands, so the gap that began at the same time grows.
        if (_gaps is [.., var last] && last.FromMs == _sinceMs)
            _gaps.RemoveAt(_gaps.Count - 1);
        _gaps.Add(new FrameGap(_sinceMs, atMs));
    }
}
