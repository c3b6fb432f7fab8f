using System.Diagnostics;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Steps;

internal sealed class RunStep(RunProgram run, SessionFolder folder) : IStep, IDisposable
{
    private Process? _kept;
    private Process? _started;
    private bool _ready;

    public void Run(CancellationToken cancel)
    {
        _ready = false;
        var start = new ProcessStartInfo(folder.Expand(run.Command[0]), run.Command.Skip(1).Select(folder.Expand))
        {
            WorkingDirectory = folder.Root,
            CreateNoWindow = ChildConsoles.MustBeHidden,
            RedirectStandardInput = true,
            RedirectStandardOutput = run.Ready is not null,
            RedirectStandardError = run.Ready is not null,
        };
        var process = _started = Process.Start(start)!;
        if (run.Ready is { } text)
            WaitForLine(process, text, cancel);
        else
            WaitForSuccess(process, cancel);
        _ready = true;
    }

    public void Tidy()
    {
        if (run.Keep && _ready)
            (_kept, _started) = (_started, _kept);
        Close(ref _started);
    }

    public void Dispose()
    {
        Close(ref _started);
        Close(ref _kept);
    }

    private void WaitForSuccess(Process process, CancellationToken cancel)
    {
        process.StandardInput.Close();
        using (cancel.Register(() => process.Kill(entireProcessTree: true)))
            process.WaitForExit();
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

    private static void Close(ref Process? process)
    {
        // Killing a tree reads every process on the host, so it is spared when the program has gone already.
        if (process is { HasExited: false })
            process.Kill(entireProcessTree: true);
        process?.Dispose();
        process = null;
    }
}
