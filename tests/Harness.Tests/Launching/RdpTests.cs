using Harness.Launching.Rdp;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Launching;

public sealed class RdpTests
{
    private readonly FakeTimeProvider _time = new();
    private readonly List<AgentEvent> _measured = [];
    private readonly List<int> _pressed = [];
    private readonly KeyTimer _timer;

    public RdpTests() => _timer = new(new KeyToFrame { Every = TimeSpan.FromSeconds(1) }, 1, _time, _measured.Add);

    [Fact]
    public void Only_the_frame_with_that_key_s_colours_stops_the_timer()
    {
        Show(0);
        _timer.PressIfDue(_pressed.Add);
        _time.Advance(TimeSpan.FromMilliseconds(20));
        Show(0);
        Show(2);
        _timer.Sees(0xFFFFFF, 0x000000);
        _time.Advance(TimeSpan.FromMilliseconds(80));
        Show(Assert.Single(_pressed), noise: 0x0A1407);
        Show(_pressed[0]);

        Assert.Equal((100, Outcome.Ok), (Assert.Single(_measured).Value, _measured[0].Outcome));
    }

    [Fact]
    public void A_late_answer_is_a_timeout_and_never_the_next_key_s()
    {
        Show(0);
        for (var second = 0; second < 13; second++, _time.Advance(TimeSpan.FromSeconds(1)))
            _timer.PressIfDue(_pressed.Add);
        Show(_pressed[0]);

        Assert.Equal([1, 2], _pressed);
        Assert.Equal(Outcome.TimedOut, Assert.Single(_measured).Outcome);
    }

    [Fact]
    public void No_key_is_pressed_while_the_marker_is_out_of_sight()
    {
        _timer.Sees(0x336699, 0x336699);
        _timer.PressIfDue(_pressed.Add);

        Assert.Empty(_pressed);
    }

    private void Show(int key, int noise = 0) =>
        _timer.Sees(KeyToFrame.Colour(key, 0) ^ noise, KeyToFrame.Colour(key, 1) ^ noise);
}
