using System.Collections.Concurrent;
using System.Reflection;
using System.Text.Json;
using Harness.Launching.Processes;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Rdp;

/// <summary>The launcher's end of one <see cref="RdpWorker"/>.</summary>
internal sealed class WorkerProcess : IAsyncDisposable
{
    private readonly ConcurrentDictionary<int, Action<WorkerNews>> _listeners = new();
    private readonly TaskCompletionSource<WorkerNews> _greeting = new(
        TaskCreationOptions.RunContinuationsAsynchronously
    );
    private readonly ChildProcess _process;
    private readonly Task<ClientExit> _died;
    private int _opened;

    /// <param name="options">Like a session's. Trying them also loads the library, which then delays no logon.</param>
    public WorkerProcess(LaunchSetup setup, IReadOnlyList<string> options)
    {
        var environment = setup.CleanEnvironment();
        environment["WLOG_LEVEL"] = "OFF";
        // The young heap would grow to the size of the processor's cache, and each thread would get a heap of its own.
        (environment["DOTNET_GCgen0size"], environment["MALLOC_ARENA_MAX"]) = ("100000", "2");
        // Compiling its little code a second time would cost more than it saves.
        environment["DOTNET_TieredCompilation"] = "0";
        string[] program =
            Path.GetFileNameWithoutExtension(Environment.ProcessPath) == "dotnet"
                ? [Environment.ProcessPath!, Assembly.GetEntryAssembly()!.Location]
                : [Environment.ProcessPath!];
        _process = new ChildProcess([.. program, RdpWorker.Command], environment, Hear);
        _died = DieAsync();
        Send(new(0, options));
    }

    public int Sessions => _listeners.Count;

    public bool IsAlive => !_process.Exited.IsCompleted;

    /// <returns>The library's version.</returns>
    public async Task<string> GreetAsync(CancellationToken cancel) =>
        await Task.WhenAny(_greeting.Task, _died, Task.Delay(TimeSpan.FromSeconds(60), cancel)) is var _
        && _greeting.Task.IsCompleted
            ? _greeting.Task.Result.Version ?? throw new RunFailedException(_greeting.Task.Result.Exit!.Detail)
            : throw (
                cancel.IsCancellationRequested
                    ? new OperationCanceledException()
                    : new RunFailedException($"The RDP worker did not start: {_process.LastLine}")
            );

    public Client Open(WorkerOrder order, Action<AgentEvent> measured)
    {
        var (connected, exited) = (
            new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously),
            new TaskCompletionSource<ClientExit>(TaskCreationOptions.RunContinuationsAsynchronously)
        );
        var id = Interlocked.Increment(ref _opened);
        _listeners[id] = news =>
        {
            if (news.Connected)
                connected.TrySetResult();
            if (news.Measured is { } happened)
                measured(happened);
            if (news.Exit is { } exit && exited.TrySetResult(exit))
                _listeners.TryRemove(id, out _);
        };
        Send(order with { Session = id });
        var over = Task.WhenAny(exited.Task, _died).Unwrap();
        async Task<string?> CloseAsync(TimeSpan limit)
        {
            Send(new(id));
            await Task.WhenAny(over, Task.Delay(limit));
            _listeners.TryRemove(id, out _);
            return null;
        }

        return new Client(over, CloseAsync) { Connected = connected.Task, EndsWithSession = true };
    }

    public async ValueTask DisposeAsync() => await _process.FinishAsync(TimeSpan.FromSeconds(2));

    private async Task<ClientExit> DieAsync() =>
        new(SessionEnd.Disconnected, $"the worker process that held it ended with code {await _process.Exited}");

    private void Send(WorkerOrder order)
    {
        lock (_greeting)
            _process.WriteLine(JsonSerializer.Serialize(order));
    }

    private void Hear(string line)
    {
        // The library prints a few things whatever its log's level.
        var start = line.IndexOf("{\"Session\"", StringComparison.Ordinal);
        if (
            start < 0
            || !line.EndsWith('}')
            || JsonSerializer.Deserialize<WorkerNews>(line.AsSpan(start)) is not { } news
        )
        {
            return;
        }

        if (news.Session == 0)
            _greeting.TrySetResult(news);
        else
            _listeners.GetValueOrDefault(news.Session)?.Invoke(news);
    }
}
