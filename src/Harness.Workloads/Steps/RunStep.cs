using System.Diagnostics;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Steps;

internal sealed class RunStep(RunProgram run, SessionFolder folder) : IStep, IDisposable
{
    private const int LookEveryMs = 100;

    private Process? _kept;
    private Process? _started;
    private bool _ready;

    /// <summary>It fails for a program of another user, or one that has raised its rights.</summary>
    public Action<Process> Kill { get; init; } = process => process.Kill(entireProcessTree: true);

    public void Run(CancellationToken cancel)
    {
        _ready = false;
        var command = run.Command.Select(part => folder.Values.Expand(part)).ToList();
        var start = new ProcessStartInfo(command[0], command.Skip(1))
        {
            WorkingDirectory = folder.Root,
            CreateNoWindow = ChildConsoles.MustBeHidden,
            RedirectStandardInput = true,
            RedirectStandardOutput = run.Ready is not null,
            RedirectStandardError = run.Ready is not null,
        };

        _started = ProgramStart.Start(start)!;
        if (run.Ready is { } text)
            WaitForLine(_started, folder.Values.Expand(text), cancel);
        else
            WaitForSuccess(_started, cancel);

        _ready = true;
    }

    public void Tidy()
    {
        if (run.Keep && _ready)
        {
            Close(_kept);
            _kept = _started;
        }
        else
        {
            Close(_started);
        }

        _started = null;
    }

    public void Dispose()
    {
        Close(_started);
        Close(_kept);
        _started = null;
        _kept = null;
    }

    private void WaitForSuccess(Process process, CancellationToken cancel)
    {
        process.StandardInput.Close();

        // The wait ends as soon as the program does. One that outlasts its limit is killed when the step is tidied.
        while (!process.WaitForExit(LookEveryMs))
            cancel.ThrowIfCancellationRequested();

        cancel.ThrowIfCancellationRequested();
        if (process.ExitCode != 0)
            throw new InvalidOperationException($"{run.Command[0]} exited with code {process.ExitCode}");
    }

    private void WaitForLine(Process process, string text, CancellationToken cancel)
    {
        var seen = new TaskCompletionSource<bool>();
        var openStreams = 2;
        void OnLine(object sender, DataReceivedEventArgs line)
        {
            if (line.Data?.Contains(text, StringComparison.Ordinal) == true)
                seen.TrySetResult(true);
            else if (line.Data is null && Interlocked.Decrement(ref openStreams) == 0)
                seen.TrySetResult(false);
        }

        process.OutputDataReceived += OnLine;
        process.ErrorDataReceived += OnLine;
        process.BeginOutputReadLine();
        process.BeginErrorReadLine();
        seen.Task.Wait(cancel);
        if (!seen.Task.Result)
            throw new InvalidOperationException($"{run.Command[0]} ended without printing '{text}'");
    }

    private void Close(Process? process)
    {
        using (process)
        {
            // Killing a tree reads every process on the host, so it is spared when the program has gone already.
            if (process is { HasExited: false })
                Timing.Succeeds(() => Kill(process));
        }
    }
}
