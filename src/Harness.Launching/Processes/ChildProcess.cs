using System.ComponentModel;
using System.Diagnostics;
using System.Text;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Launching.Processes;

/// <summary>A program that we started. Disposing it ends it and all that it started.</summary>
public sealed class ChildProcess : IAsyncDisposable
{
    /// <summary>How long the last output is waited for, once the program has exited.</summary>
    private const int LastOutputMs = 500;

    private static readonly TimeSpan ExitLimit = TimeSpan.FromSeconds(10);

    // In a session of its own, a child does not get the terminal's Ctrl+C,
    // so sessions can still be logged off in order.
    private static readonly string[] OwnSession =
        OperatingSystem.IsLinux() && Programs.Find("setsid") is { } setsid ? [setsid] : [];

    private readonly Process _process;
    private readonly string _name;
    private readonly bool _isClient;
    private readonly Action<string>? _onLine;
    private readonly OutputTail _tail;
    private readonly object _hearing = new();
    private bool _hasListenerFailed;

    /// <summary>Starts a program that may outlive this one, as a hook that restores a host must.</summary>
    /// <param name="onLine">Gets the lines of both output streams, one at a time.</param>
    /// <param name="environment">A null value removes the variable.</param>
    /// <param name="secrets">Are cut out of whatever the program prints, as are all <see cref="Secrets"/>.</param>
    /// <exception cref="RunFailedException">It could not be started.</exception>
    public ChildProcess(
        IReadOnlyList<string> command,
        IReadOnlyDictionary<string, string?> environment,
        Action<string>? onLine = null,
        IReadOnlyList<string?>? secrets = null,
        string? folder = null
    )
        : this(command[0], StartInfoFor(command, environment, folder), onLine, secrets, isClient: false) { }

    private ChildProcess(
        string name,
        ProcessStartInfo start,
        Action<string>? onLine,
        IReadOnlyList<string?>? secrets,
        bool isClient
    )
    {
        _name = name;
        _isClient = isClient;
        _onLine = onLine;
        _tail = new OutputTail(secrets ?? []);
        try
        {
            _process = Process.Start(start)!;
        }
        catch (Win32Exception error)
        {
            throw new RunFailedException($"The program '{name}' could not be started: {error.Message}");
        }

        if (isClient)
            ClientJob.Add(_process);
        Id = _process.Id;

        var output = Task.WhenAll(Follow(_process.StandardOutput), Follow(_process.StandardError));
        Exited = WaitAsync(output);
    }

    /// <summary>The process id. On Linux it is also that of the process group and the session that it leads.</summary>
    public int Id { get; }

    /// <summary>Gives the exit code.</summary>
    public Task<int> Exited { get; }

    public string LastLine => _tail.LastLine;

    internal string LastWords => _tail.Text;

    internal Process Process => _process;

    /// <summary>Runs to its end, and ends it if that takes too long.</summary>
    /// <returns>Null when it succeeded; otherwise what went wrong.</returns>
    public async Task<string?> FinishAsync(TimeSpan limit, CancellationToken cancel = default)
    {
        await using var self = this;
        CloseInput();
        try
        {
            var exitCode = await Exited.WaitAsync(limit, cancel);
            return exitCode == 0 ? null : DescribeExit();
        }
        catch (TimeoutException)
        {
            return $"did not finish within {limit.TotalSeconds:0.#} s";
        }
    }

    public void WriteLine(string line) => Write(input => input.WriteLine(line));

    /// <summary>Never throws. A process that cannot be ended is logged and left.</summary>
    public async ValueTask DisposeAsync()
    {
        Kill();
        await ((Task)Exited.WaitAsync(ExitLimit)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (Exited.IsCompleted)
            _process.Dispose();
        else
            Logs.Launchers.Warn($"'{_name}' (process {Id}) still runs {ExitLimit.TotalSeconds} s after it was ended.");
    }

    /// <summary>Starts a session's client or an agent, which on Windows ends when this program does.</summary>
    /// <param name="onLine">
    /// Gets lines with their secrets, since a short password would garble what it looks for.
    /// </param>
    public static ChildProcess StartClient(
        IReadOnlyList<string> command,
        IReadOnlyDictionary<string, string?> environment,
        Action<string>? onLine = null,
        IReadOnlyList<string?>? secrets = null
    ) => new(command[0], StartInfoFor(command, environment, folder: null), onLine, secrets, isClient: true);

    internal string DescribeExit()
    {
        var exit = $"exited with code {Exited.Result}";
        return LastLine.Length > 0 ? $"{exit}: {LastLine}" : exit;
    }

    internal void Kill()
    {
        try
        {
            if (!Exited.IsCompleted)
                _process.Kill(entireProcessTree: true);
        }
        catch (Exception error) when (error is Win32Exception or AggregateException or InvalidOperationException)
        {
            Logs.Launchers.Warn($"'{_name}' (process {Id}) could not be ended with its children: {error.Message}");
        }
    }

    internal void CloseInput(string lastText = "") =>
        Write(input =>
        {
            using (input)
                input.Write(lastText);
        });

    private static ProcessStartInfo StartInfoFor(
        IReadOnlyList<string> command,
        IReadOnlyDictionary<string, string?> environment,
        string? folder
    )
    {
        var program = Programs.Find(command[0])
            ?? throw new RunFailedException(
                $"The program '{command[0]}' was not found. Install it, or give its full path."
            );
        string[] full = [.. OwnSession, program, .. command.Skip(1)];
        var start = new ProcessStartInfo(full[0], full[1..])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            StandardInputEncoding = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false),
            CreateNoWindow = true,
            WorkingDirectory = folder,
        };
        foreach (var (name, value) in environment)
        {
            if (value is null)
                start.Environment.Remove(name);
            else
                start.Environment[name] = value;
        }
        return start;
    }

    private static async ValueTask<string?> ReadLineAsync(StreamReader stream) =>
        OperatingSystem.IsWindows() ? stream.ReadLine() : await stream.ReadLineAsync();

    private void Write(Action<StreamWriter> write)
    {
        try
        {
            write(_process.StandardInput);
        }
        catch (Exception error) when (error is IOException or InvalidOperationException)
        {
            // It has exited already, and its exit code says why.
        }
    }

    private async Task<int> WaitAsync(Task output)
    {
        await _process.WaitForExitAsync();
        // A program that it left running may hold the pipes open for good.
        await Task.WhenAny(output, Task.Delay(LastOutputMs));
        return _process.ExitCode;
    }

    private Task Follow(StreamReader stream)
    {
        if (!OperatingSystem.IsWindows())
            return ReadAsync(stream);
        // On Windows a read of these pipes blocks a thread, and a hundred clients would starve the pool.
        return Task
            .Factory.StartNew(() => ReadAsync(stream), default, TaskCreationOptions.LongRunning, TaskScheduler.Default)
            .Unwrap();
    }

    private async Task ReadAsync(StreamReader stream)
    {
        using var owned = stream;
        try
        {
            while (await ReadLineAsync(stream) is { } line)
                Hear(line);
        }
        catch (IOException error)
        {
            Logs.Launchers.Warn($"The output of '{_name}' (process {Id}) broke off: {error.Message}");
        }
    }

    /// <summary>
    /// A listener's error is only logged. If the reading stopped, the program would soon hang on its full pipe.
    /// </summary>
    private void Hear(string printed)
    {
        lock (_hearing)
        {
            var withoutSecrets = _tail.Add(printed);
            try
            {
                _onLine?.Invoke(_isClient ? printed.Trim() : withoutSecrets);
            }
            catch (Exception error)
            {
                if (!_hasListenerFailed)
                    Logs.Controller.Fault(error, $"A line that '{_name}' printed could not be handled.");
                _hasListenerFailed = true;
            }
        }
    }
}
