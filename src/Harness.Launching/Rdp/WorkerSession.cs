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

    public void Hear(WorkerReport report)
    {
        if (report.Connected)
            _connected.TrySetResult();
        if (report.Measured is { } happened)
            measured(happened);
        if (report.Said is { } message)
            Words.Add(message);
        if (report.Captured)
            _captured?.TrySetResult();
        if (report.Exit is { } exit)
            _exited.TrySetResult(exit);
    }
}
