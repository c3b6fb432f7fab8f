using System.Runtime.InteropServices;
using Harness.Control.Running;
using Harness.Logging;

namespace Harness.Cli;

/// <summary>
/// Any request to end stops the command in order. Only a second Ctrl+C stops waiting for the logoffs and the restore:
/// a closed terminal often sends SIGHUP twice, and a service manager follows SIGTERM with SIGHUP.
/// </summary>
internal sealed class Signals : IDisposable
{
    /// <summary>On Windows these are Ctrl+C, Ctrl+Break, the closing of the console, and a shutdown.</summary>
    private static readonly PosixSignal[] Handled =
    [
        PosixSignal.SIGINT,
        PosixSignal.SIGQUIT,
        PosixSignal.SIGHUP,
        PosixSignal.SIGTERM,
    ];

    /// <summary>
    /// One key press can arrive twice: from the terminal, and passed on by `dotnet run` or `timeout`.
    /// </summary>
    private static readonly TimeSpan SameKeyPress = TimeSpan.FromMilliseconds(500);

    // Neither is disposed, since a handler may still be running.
    private readonly CancellationTokenSource _stop = new();
    private readonly CancellationTokenSource _abandon = new();
    private readonly object _gate = new();
    private readonly TimeProvider _time;
    private readonly PosixSignalRegistration[] _registrations = [];
    private long? _firstCtrlC;
    private bool _hasHandedOver;

    public Signals()
        : this(TimeProvider.System)
    {
        _registrations = [.. Handled.Select(signal => PosixSignalRegistration.Create(signal, Handle))];
        Faults.OnAnyThread.ContinueWith(_ => Stop(), TaskScheduler.Default);
    }

    /// <summary>For tests: it registers for no signal.</summary>
    internal Signals(TimeProvider time) => _time = time;

    /// <summary>Whether this process was asked to end.</summary>
    public static bool HasStopped { get; private set; }

    public Interruption Interruption => new(_stop.Token, _abandon.Token);

    /// <summary>
    /// Leaves the rest of the work to another process. It is called when the system is about to end this one.
    /// </summary>
    public Action? HandOver { get; init; }

    public void Dispose()
    {
        foreach (var registration in _registrations)
            registration.Dispose();
    }

    /// <param name="isFinal">The system ends the process within seconds, whatever it does.</param>
    internal void Receive(PosixSignal signal, bool isFinal)
    {
        Logs.Controller.Warn($"Received {signal}.");
        lock (_gate)
        {
            if (isFinal && !_hasHandedOver)
            {
                _hasHandedOver = true;
                HandOver?.Invoke();
            }
            if (signal == PosixSignal.SIGINT)
            {
                _firstCtrlC ??= _time.GetTimestamp();
                if (_time.GetElapsedTime(_firstCtrlC.Value) > SameKeyPress)
                    _ = _abandon.CancelAsync();
            }
        }
        Stop();
    }

    private void Stop()
    {
        HasStopped = true;
        // What waits for the token must not run on the handler's thread.
        _ = _stop.CancelAsync();
    }

    private void Handle(PosixSignalContext context)
    {
        context.Cancel = true;
        var isFinal = OperatingSystem.IsWindows() && context.Signal is PosixSignal.SIGHUP or PosixSignal.SIGTERM;
        Receive(context.Signal, isFinal);
        // Windows ends the process when this returns, and otherwise after 5 s. Those seconds start the logoffs.
        if (isFinal)
            Thread.Sleep(Timeout.Infinite);
    }
}
