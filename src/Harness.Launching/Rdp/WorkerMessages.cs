using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Launching.Rdp;

internal enum WorkerAction
{
    /// <summary>Only asks whether the library takes the options.</summary>
    TryOptions,
    Open,
    NoteLoggedOn,
    Capture,
    Close,
}

/// <summary>One line of a worker's input.</summary>
internal sealed record WorkerOrder(WorkerAction Action, int Session)
{
    public IReadOnlyList<string> Options { get; init; } = [];

    public KeyToFrame? Keys { get; init; }

    public int? GatewayPort { get; init; }

    public bool KeepsScreen { get; init; }

    public string? PictureFile { get; init; }
}

/// <summary>One line of a worker's output.</summary>
/// <param name="Session">The session that it is about, or <see cref="WholeWorker"/>.</param>
/// <param name="Said">A message for the session's last words.</param>
/// <param name="Captured">The picture's file is written, unless there is no picture.</param>
/// <param name="Checking">The version of a library that is about to be checked, which may end the worker.</param>
internal sealed record WorkerReport(
    int Session,
    bool Connected = false,
    AgentEvent? Measured = null,
    ClientExit? Exit = null,
    string? Version = null,
    string? Said = null,
    bool Captured = false,
    string? Checking = null
)
{
    public const int WholeWorker = 0;
}
