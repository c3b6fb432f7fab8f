using Harness.Analysis.Live;
using Harness.Analysis.Runs;
using Harness.Control.Live;
using Harness.Control.Scenarios;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control;

public sealed class LiveTotalsTests
{
    private static readonly Session Ready = new(1, "u", "l", 0, 0) { ReadyMs = 0 };

    [Theory]
    [InlineData(10, 10, SessionState.Working)]
    [InlineData(16, 0, SessionState.NotAnswering)]
    [InlineData(61, 61, SessionState.Silent)]
    [InlineData(121, 121, SessionState.Stuck)]
    public void A_session_is_told_by_its_last_word_and_its_last_progress(int now, int heard, SessionState state)
    {
        var activity = new SessionActivity();
        activity.Heard(1000 * heard);

        Assert.Equal(state, activity.Describe(Ready, 1000 * now, new Scenario()).State);
    }

    [Fact]
    public void A_failed_step_is_an_error_and_no_progress()
    {
        var activity = new SessionActivity();
        activity.Heard(70_000);
        activity.Add(new AgentEvent(EventKind.Timer, 65_000, "save", 1000, Outcome.Failed, "disk full"));

        var session = activity.Describe(Ready, 70_000, new Scenario());

        Assert.Equal(
            (SessionState.Silent, "save: disk full", 66_000),
            (session.State, session.LastError, session.LastErrorAtMs)
        );
    }

    [Fact]
    public void A_course_of_days_keeps_its_size_and_a_short_peak()
    {
        var course = new RunChartPoints();
        IReadOnlyList<Moment> shown = [];
        for (var second = 0; second < 100_000; second++)
            shown = course.With(new Moment(1000.0 * second, 5, second == 77_777 ? 9000 : 700));

        Assert.InRange(shown.Count, 120, 241);
        Assert.Equal(9000, shown.Max(moment => moment.ResponseMs));
        Assert.Equal(99_999_000, shown[^1].AtMs);
    }

    [Fact]
    public void An_old_response_is_not_shown_as_recent()
    {
        var recent = new RecentResponses();
        recent.Add(new AgentEvent(EventKind.Response, 0, Value: 700), nowMs: 1000);

        Assert.Equal((700, null), (recent.Median(sinceMs: 0), recent.Median(sinceMs: 2000)));
    }
}
