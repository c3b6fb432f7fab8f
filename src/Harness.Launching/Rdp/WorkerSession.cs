using Harness.Launching.Processes;
using Harness.Protocol.Messages;

namespace Harness.Launching.Rdp;

/// <summary>What a worker has said of one session.</summary>
internal sealed class WorkerSession(Action<AgentEvent> measured)
{
    private readonly TaskCompletionSource _connected = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly TaskCompletionSource<ClientExit> _exited = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private TaskCompletionSource? _captured;

    public Task Connected => _connected.Task;

    public Task<ClientExit> Exited => _exited.Task;

    public OutputTail Words { get; } = new([]);

    public Task ExpectCapture()
    {
        _captured = new(TaskCreationOptions.RunContinuationsAsynchronously);
        return _captured.Task;
    }

    public void Hear(WorkerNews news)
    {
        if (news.Connected)
            _connected.TrySetResult();
        if (news.Measured is { } happened)
            measured(happened);
        if (news.Said is { } message)
            Words.Add(message);
        if (news.Captured)
            _captured?.TrySetResult();
        if (news.Exit is { } exit)
            _exited.TrySetResult(exit);
    }
}
