using System.Collections.Concurrent;
using System.Reflection;
using System.Text.Json;
using Harness.Launching.Processes;
using Harness.Launching.Rdp.Checks;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Rdp;

/// <summary>The launcher's end of one <see cref="RdpWorker"/>.</summary>
internal sealed class WorkerProcess : IAsyncDisposable
{
    private const string ReportStart = "{\"Session\"";

    private static readonly TimeSpan StartLimit = TimeSpan.FromSeconds(60);
    private static readonly TimeSpan StopLimit = TimeSpan.FromSeconds(2);

    private readonly ConcurrentDictionary<int, WorkerSession> _sessions = new();
    private readonly TaskCompletionSource<WorkerReport> _greeting = new(
        TaskCreationOptions.RunContinuationsAsynchronously
    );
    private readonly object _sending = new();
    private readonly OutputTail _ownWords = new([]);
    private readonly string _scratch;
    private readonly ChildProcess _process;
    private readonly Task<ClientExit> _died;
    private int _opened;
    private bool _mayBeStuck;
    private volatile string? _libraryVersion;

    /// <param name="options">
    /// Options like those of a session. Trying them also loads the library, which then delays no logon.
    /// </param>
    public WorkerProcess(LaunchSetup setup, IReadOnlyList<string> options)
    {
        _scratch = setup.Scratch;
        _process = ChildProcess.StartClient([.. OwnProgram(), RdpWorker.Command], EnvironmentFor(setup), Hear);
        _died = DieAsync();
        Send(new(WorkerAction.TryOptions, WorkerReport.WholeWorker) { Options = options });
    }

    public int Sessions => _sessions.Values.Count(session => !session.Exited.IsCompleted);

    /// <summary>Orders to a worker that hangs would fill its pipe, and the launcher would then hang too.</summary>
    public bool TakesSessions => IsAlive && !_mayBeStuck;

    private bool IsAlive => !_process.Exited.IsCompleted;

    /// <returns>The library's version.</returns>
    public async Task<string> GreetAsync(CancellationToken cancel)
    {
        await Task.WhenAny(_greeting.Task, _died, Task.Delay(StartLimit, cancel));
        if (!_greeting.Task.IsCompleted)
        {
            cancel.ThrowIfCancellationRequested();
            throw new RunFailedException(ExplainSilence());
        }
        var greeting = await _greeting.Task;
        return greeting.Version ?? throw new RunFailedException(greeting.Exit!.Detail);
    }

    public Client Open(WorkerOrder order, Action<AgentEvent> measured)
    {
        var id = Interlocked.Increment(ref _opened);
        var session = new WorkerSession(measured);
        _sessions[id] = session;
        Send(order with { Session = id });
        var over = Task.WhenAny(session.Exited, _died).Unwrap();

        async Task<string?> CloseAsync(TimeSpan limit)
        {
            Send(new(WorkerAction.Close, id));
            await Task.WhenAny(over, Task.Delay(limit));
            if (!over.IsCompleted)
            {
                _mayBeStuck = true;
                Logs.Launchers.Warn($"The RDP worker {_process.Id} did not close a session, and gets no new ones.");
            }
            _sessions.TryRemove(id, out _);
            return null;
        }

        return new Client(over, CloseAsync)
        {
            Connected = session.Connected,
            EndsWithSession = true,
            Screen = () => CaptureAsync(id, session),
            OnLoggedOn = () => Send(new(WorkerAction.NoteLoggedOn, id)),
            LastWords = () => IsAlive ? session.Words.Text : $"{session.Words.Text}\n{_ownWords.Text}".Trim(),
        };
    }

    public async ValueTask DisposeAsync() => await _process.FinishAsync(StopLimit);

    /// <summary>
    /// The command that starts this program again, also when it was started as `dotnet vdi-harness.dll`.
    /// </summary>
    private static string[] OwnProgram()
    {
        var program = Environment.ProcessPath!;
        var isDotnet = Path.GetFileNameWithoutExtension(program) == "dotnet";
        return isDotnet ? [program, Assembly.GetEntryAssembly()!.Location] : [program];
    }

    private static Dictionary<string, string?> EnvironmentFor(LaunchSetup setup)
    {
        var environment = setup.CleanEnvironment();
        environment["WLOG_LEVEL"] = "WARN";
        environment["WLOG_PREFIX"] = "%hr:%mi:%se.%ml %lv %fn: ";
        // The young heap would grow to the size of the processor's cache, and each thread would get a heap of its own.
        environment["DOTNET_GCgen0size"] = "100000";
        environment["MALLOC_ARENA_MAX"] = "2";
        // Its heap is too small to need a thread that collects in the background.
        environment["DOTNET_gcConcurrent"] = "0";
        // Compiling its little code a second time would cost more than it saves.
        environment["DOTNET_TieredCompilation"] = "0";
        return environment;
    }

    /// <summary>The check calls into the library, so one that is far from fitting can end or hang the worker.</summary>
    private string ExplainSilence()
    {
        if (_libraryVersion is not { } version)
            return $"The RDP worker did not start: {_process.LastLine}";
        var difference = IsAlive
            ? $"a trial of it did not finish in {StartLimit.TotalSeconds:0} s"
            : $"a trial of it ended the worker process with code {_process.Exited.Result}";
        return LibraryCheck.Refusal(version, difference);
    }

    private async Task<byte[]?> CaptureAsync(int id, WorkerSession session)
    {
        var file = Path.Combine(_scratch, $"{Guid.NewGuid():N}.png");
        var captured = session.ExpectCapture();
        Send(new(WorkerAction.Capture, id) { PictureFile = file });
        await Task.WhenAny(captured, _died).WaitAsync(Client.ScreenLimit);
        if (!captured.IsCompleted || !File.Exists(file))
            return null;
        var png = await File.ReadAllBytesAsync(file);
        PrivateFile.Remove(file);
        return png;
    }

    private async Task<ClientExit> DieAsync()
    {
        var exitCode = await _process.Exited;
        return new ClientExit(SessionEnd.Disconnected, $"the worker process that held it ended with code {exitCode}");
    }

    private void Send(WorkerOrder order)
    {
        lock (_sending)
            _process.WriteLine(JsonSerializer.Serialize(order));
    }

    private void Hear(string line)
    {
        // The library prints a few things past its log, and so does the runtime when it crashes.
        var start = line.IndexOf(ReportStart, StringComparison.Ordinal);
        if (start < 0 || !line.EndsWith('}'))
        {
            _ownWords.Add(line);
            return;
        }

        var report = JsonSerializer.Deserialize<WorkerReport>(line.AsSpan(start))!;
        if (report.Session != WorkerReport.WholeWorker)
            _sessions.GetValueOrDefault(report.Session)?.Hear(report);
        else if (report.Said is { } message)
            TellEach(message);
        else if (report.Checking is { } version)
            _libraryVersion = version;
        else
            _greeting.TrySetResult(report);
    }

    /// <summary>Nothing tells which session one of the library's own threads works for.</summary>
    private void TellEach(string message)
    {
        foreach (var session in _sessions.Values)
            session.Words.Add($"(any session of this worker) {message}");
    }
}
