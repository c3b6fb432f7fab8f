using System.Runtime.InteropServices;
using Harness.Cli;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Cli;

public sealed class SignalsTests
{
    private readonly FakeTimeProvider _time = new();

    [Theory]
    [InlineData(false, 5, PosixSignal.SIGHUP, PosixSignal.SIGHUP)]
    [InlineData(false, 5, PosixSignal.SIGTERM, PosixSignal.SIGTERM, PosixSignal.SIGHUP)]
    [InlineData(false, 5, PosixSignal.SIGQUIT, PosixSignal.SIGQUIT)]
    [InlineData(false, 5, PosixSignal.SIGINT, PosixSignal.SIGHUP)]
    [InlineData(false, 5, PosixSignal.SIGTERM, PosixSignal.SIGINT)]
    [InlineData(false, 0.1, PosixSignal.SIGINT, PosixSignal.SIGINT)]
    [InlineData(true, 5, PosixSignal.SIGINT, PosixSignal.SIGINT)]
    public void Every_signal_stops_and_only_a_second_Ctrl_C_abandons(
        bool abandons,
        double secondsApart,
        params PosixSignal[] received
    )
    {
        using var signals = new Signals(_time);
        foreach (var signal in received)
        {
            signals.Receive(signal, isFinal: false);
            Assert.True(signals.Interruption.Stop.IsCancellationRequested);
            _time.Advance(TimeSpan.FromSeconds(secondsApart));
        }

        Assert.Equal(abandons, signals.Interruption.Abandon.IsCancellationRequested);
    }

    [Fact]
    public void The_work_is_handed_over_once_and_only_when_the_system_ends_the_process()
    {
        var handOvers = 0;
        using var signals = new Signals(_time) { HandOver = () => handOvers++ };

        signals.Receive(PosixSignal.SIGINT, isFinal: false);
        Assert.Equal(0, handOvers);
        signals.Receive(PosixSignal.SIGHUP, isFinal: true);
        signals.Receive(PosixSignal.SIGTERM, isFinal: true);
        Assert.Equal(1, handOvers);
    }
}
