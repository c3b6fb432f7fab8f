using System.ComponentModel;
using System.Diagnostics;
using System.Text;
using Harness.Protocol;

namespace Harness.Launching.Processes;

/// <summary>A program that we started. Disposing it ends it and all that it started.</summary>
public sealed class ChildProcess : IAsyncDisposable
{
    private const int LongestLine = 300;

    // In a session of its own, a child does not get the terminal's Ctrl+C, so sessions can still be logged off in order.
    private static readonly string[] OwnSession =
        OperatingSystem.IsLinux() && Programs.Find("setsid") is { } setsid ? [setsid] : [];

    private readonly Process _process;
    private readonly object _hearing = new();

    /// <param name="onLine">Gets the lines of both output streams, one at a time.</param>
    /// <param name="environment">A null value removes the variable.</param>
    /// <param name="secrets">Are cut out of whatever the program prints.</param>
    /// <exception cref="RunFailedException">It could not be started.</exception>
    public ChildProcess(
        IReadOnlyList<string> command,
        IReadOnlyDictionary<string, string?> environment,
        Action<string>? onLine = null,
        IReadOnlyList<string?>? secrets = null,
        string? folder = null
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
        try
        {
            _process = Process.Start(start)!;
        }
        catch (Win32Exception error)
        {
            throw new RunFailedException($"The program '{command[0]}' could not be started: {error.Message}");
        }
        Id = _process.Id;
        // On Windows a read of these pipes blocks a thread, and a hundred clients would starve the pool.
        Task Follow(StreamReader stream) =>
            OperatingSystem.IsWindows()
                ? Task
                    .Factory.StartNew(
                        () => ReadAsync(stream, onLine, secrets ?? []),
                        default,
                        TaskCreationOptions.LongRunning,
                        TaskScheduler.Default
                    )
                    .Unwrap()
                : ReadAsync(stream, onLine, secrets ?? []);
        Exited = WaitAsync(Task.WhenAll(Follow(_process.StandardOutput), Follow(_process.StandardError)));
    }

    /// <summary>On Linux it is also the id of the process group and the session that it leads.</summary>
    public int Id { get; }

    /// <summary>Gives the exit code.</summary>
    public Task<int> Exited { get; }

    public string LastLine { get; private set; } = "";

    internal Process Process => _process;

    /// <summary>Runs to its end, and ends it if that takes too long.</summary>
    /// <returns>Null when it succeeded; otherwise what went wrong.</returns>
    public async Task<string?> FinishAsync(TimeSpan limit, CancellationToken cancel = default)
    {
        await using var self = this;
        CloseInput();
        try
        {
            return await Exited.WaitAsync(limit, cancel) == 0 ? null : DescribeExit();
        }
        catch (TimeoutException)
        {
            return $"did not finish within {limit.TotalSeconds:0.#} s";
        }
    }

    public void WriteLine(string line) => Write(input => input.WriteLine(line));

    public async ValueTask DisposeAsync()
    {
        Kill();
        await Exited;
        _process.Dispose();
    }

    internal string DescribeExit() => $"exited with code {Exited.Result}{(LastLine.Length > 0 ? $": {LastLine}" : "")}";

    internal void Kill()
    {
        if (!Exited.IsCompleted)
            _process.Kill(entireProcessTree: true);
    }

    internal void CloseInput(string lastText = "") =>
        Write(input =>
        {
            using (input)
                input.Write(lastText);
        });

    private void Write(Action<StreamWriter> write)
    {
        try
        {
            write(_process.StandardInput);
        }
        catch (IOException)
        {
            // It has exited already, and its exit code says why.
        }
    }

    private async Task<int> WaitAsync(Task output)
    {
        await _process.WaitForExitAsync();
        // A program that it left running may hold the pipes open for good.
        await Task.WhenAny(output, Task.Delay(500));
        return _process.ExitCode;
    }

    private async Task ReadAsync(StreamReader stream, Action<string>? onLine, IReadOnlyList<string?> secrets)
    {
        using var owned = stream;
        while ((OperatingSystem.IsWindows() ? stream.ReadLine() : await stream.ReadLineAsync()) is { } raw)
        {
            var line = secrets
                .Aggregate(raw, (text, secret) =>
                    string.IsNullOrEmpty(secret) ? text : text.Replace(secret, "***", StringComparison.Ordinal)
                )
                .Trim();
            if (line.Length > 0)
                LastLine = line.Length > LongestLine ? line[..LongestLine] : line;
            lock (_hearing)
                onLine?.Invoke(line);
        }
    }
}
