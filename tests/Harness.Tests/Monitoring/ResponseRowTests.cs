using Harness.Analysis.Findings;
using Harness.Analysis.Runs;

namespace Harness.Tests.Monitoring;

public sealed class ResponseRowTests : ResponsesTest
{
    [Fact]
    public void The_clean_case_has_a_capacity_of_80_and_no_finding()
    {
        var result = Case("clean");

        Assert.Equal(80, (int)result.Capacity.Sessions!);
        Assert.False(result.Run.HasTimes);
        Assert.Empty(result.Findings);
    }

    [Fact]
    public void A_slow_hold_that_lost_one_session_is_not_dropped_as_a_drain()
    {
        var result = Case("hold-one-session-lost");

        Assert.Equal(400, result.Responses);
        Assert.False(result.Hold!.Held);
        Assert.True(result.Capacity.Reached);
        Assert.InRange(result.Capacity.Sessions!.Value, 95, 98.9);
    }

    [Theory]
    [InlineData(500, true)]
    [InlineData(5000, false)]
    public void A_hold_is_judged_and_only_the_drain_after_it_is_left_out(int holdMs, bool held)
    {
        var ramp = Enumerable.Range(1, 60).Select(load => (Load: load, Ms: 500));
        var hold = Enumerable.Range(0, 240).Select(i => (Load: i < 100 ? 60 : 58, Ms: holdMs));
        var drain = Enumerable.Range(0, 10).Select(i => (Load: 50 - (5 * i), Ms: 9000));

        var result = Analyze(
            Timed,
            ramp.Concat(hold).Concat(drain).Select((row, i) => $"{At(10 * i)},{row.Load},{row.Ms}")
        );

        Assert.Equal(held, result.Hold!.Held);
        Assert.Equal(241, result.ByLoad.Count(response => response.Phase == Phase.Hold));
        Assert.StartsWith("10 of 310 rows did not count", Found(result, "drain-left-out").Message);
    }

    [Fact]
    public void The_last_step_of_a_stepped_ramp_is_no_hold()
    {
        var loads = Enumerable.Range(1, 10).SelectMany(step => Enumerable.Repeat(20 * step, 40));

        var result = Analyze(Timed, loads.Select((load, i) => $"{At(5 * i)},{load},{Sound(load)}"));

        Assert.Null(result.Hold);
        Assert.Empty(result.Findings);
    }

    [Fact]
    public void A_mistyped_load_is_left_out_and_named()
    {
        var result = Case("one-bad-load");

        Assert.Equal(80, (int)result.Capacity.Sessions!);
        Assert.Contains("line 179 has 600 sessions", Doubted(result, "stray-load").Message);
    }

    [Theory]
    [InlineData(0, 1111)]
    [InlineData(700, 17)]
    [InlineData(799, 2000)]
    public void A_mistyped_load_is_found_in_any_row_without_times(int row, int typed)
    {
        var result = Analyze(Plain, Loads().Select((load, i) => $"{(i == row ? typed : load)},{Sound(load)}"));

        Assert.Equal(150, (int)result.Capacity.Sessions!);
        Assert.Contains($"line {row + 2} has {typed:#,0} sessions", Doubted(result, "stray-load").Message);
    }

    [Fact]
    public void A_mistyped_time_is_left_out_and_named()
    {
        var rows = Loads().Select((load, i) => $"{At(i == 300 ? 86_400 : i)},{load},{Sound(load)}");

        var result = Analyze(Timed, rows);

        Assert.Equal(150, (int)result.Capacity.Sessions!);
        Assert.Contains("line 302", Doubted(result, "stray-time").Message);
    }

    [Fact]
    public void Two_ramps_in_one_file_are_doubted()
    {
        var result = Analyze(Timed, Loads().Concat(Loads()).Select((load, i) => $"{At(i)},{load},{Sound(load)}"));

        Assert.Contains("at line 802", Doubted(result, "several-ramps").Message);
    }

    [Fact]
    public void Times_that_lost_their_seconds_overstate_the_capacity_and_it_says_so()
    {
        var exact = Case("times-iso");

        Assert.Equal(80, (int)exact.Capacity.Sessions!);
        Assert.DoesNotContain(exact.Findings, finding => finding.Severity > Severity.Info);
        Assert.Contains("overstated, by up to 20 sessions", Doubted(Case("times-excel"), "coarse-times").Message);
    }

    [Fact]
    public void The_error_of_coarse_times_is_the_sessions_of_one_minute()
    {
        var rows =
            from minute in Enumerable.Range(1, 10)
            from session in Enumerable.Range(1, 7 * minute)
            select $"{At(60 * minute)},u{session},{Sound(20 * minute)}";

        var result = Analyze("time,session,response_ms", rows);

        Assert.Contains("by up to 7 sessions", Doubted(result, "coarse-times").Message);
    }

    [Fact]
    public void Zeros_are_no_fast_responses()
    {
        var result = Case("zero-timeouts");

        Assert.Equal(80, (int)result.Capacity.Sessions!);
        Assert.StartsWith("46 of 300 rows had a response of 0 ms", Doubted(result, "zero-responses").Message);
    }

    [Fact]
    public void Zeros_in_place_of_every_slow_response_leave_a_doubted_lower_bound()
    {
        var result = Ramp(load => load <= 120 ? 400 : 0);

        Assert.Equal((120, false), (result.Capacity.Sessions, result.Capacity.Reached));
        Assert.StartsWith("320 of 800 rows", Doubted(result, "zero-responses").Message);
    }

    [Fact]
    public void A_timeout_without_a_time_is_slow()
    {
        var rows = Loads().Select(load => load <= 130 ? $"{load},400,ok" : $"{load},,timed out");

        Assert.Equal(130, (int)Analyze($"{Plain},outcome", rows).Capacity.Sessions!);
    }

    [Fact]
    public void Columns_and_phases_that_do_not_count_are_named()
    {
        var rows = Loads().Select((load, i) => $"{load},{Sound(load)},{(i < 2 ? "warm-up" : "ramp")},rds1,");

        var result = Analyze($"{Plain},phase,Server,Remark", rows);

        Assert.Equal("1 column did not count: Server.", Found(result, "unused-columns").Message);
        Assert.EndsWith("lines 2, 3.", Found(result, "rows-not-measured").Message);
    }
}
