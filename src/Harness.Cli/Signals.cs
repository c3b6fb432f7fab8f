using System.Runtime.InteropServices;
using Harness.Control.Running;

namespace Harness.Cli;

/// <summary>The first Ctrl+C ends the run in order. The second stops waiting for the logoffs.</summary>
internal sealed class Signals : IDisposable
{
    private readonly CancellationTokenSource _stop = new(),
        _abandon = new();
    private readonly PosixSignalRegistration[] _registrations;
    private long _firstAt;

    public Signals() =>
        _registrations = [
            .. new[] { PosixSignal.SIGINT, PosixSignal.SIGTERM, PosixSignal.SIGHUP }.Select(signal =>
                PosixSignalRegistration.Create(signal, Handle)
            ),
        ];

    public Interruption Interruption => new(_stop.Token, _abandon.Token);

    public void Dispose()
    {
        Array.ForEach(_registrations, registration => registration.Dispose());
        _stop.Dispose();
        _abandon.Dispose();
    }

    private void Handle(PosixSignalContext signal)
    {
        signal.Cancel = true;
        // One key press can arrive twice: from the terminal, and passed on by `dotnet run` or `timeout`.
        if (
            Interlocked.CompareExchange(ref _firstAt, Environment.TickCount64, 0) is var first and not 0
            && Environment.TickCount64 - first > 500
        )
        {
            _abandon.Cancel();
        }

        _stop.Cancel();
    }
}
