using Harness.Analysis;
using Harness.Analysis.Comparisons;
using Harness.Analysis.Runs;
using Harness.Tests.Analysis;

namespace Harness.Tests.Monitoring;

public sealed class DoubtfulResponseTests : ResponsesTest
{
    [Fact]
    public void A_slow_start_does_not_raise_the_threshold()
    {
        var result = Case("slow-start");

        Assert.Equal(80, (int)result.Capacity.Sessions!);
        Assert.Contains("2,200 ms at the lowest loads, and only 700 ms", Doubted(result, "slow-start").Message);
    }

    [Fact]
    public void A_start_that_is_slow_but_under_the_threshold_is_not_the_baseline_either()
    {
        var result = Ramp(load => load <= 50 ? 900 : 400 + (20 * Math.Max(0, load - 100)));

        Assert.Equal((400, 150), (result.BaselineMs, (int)result.Capacity.Sessions!));
        Doubted(result, "slow-start");
    }

    [Fact]
    public void Responses_that_begin_under_load_have_no_true_baseline()
    {
        var result = Analyze(Plain, Loads().Where(load => load >= 100).Select(load => $"{load},{Sound(load)}"));

        Assert.Contains("begin at 100 of 200 sessions", Doubted(result, "loaded-baseline").Message);
    }

    [Fact]
    public void A_lower_bound_that_rests_on_one_response_is_doubted()
    {
        var result = Analyze(Plain, Loads(peak: 40).Append(44).Select(load => $"{load},400"));

        Assert.EndsWith("The next highest load is 40.", Doubted(result, "lone-peak").Message);
    }

    [Fact]
    public void A_slow_stretch_that_recovers_is_named() =>
        Assert.Contains("from 51 to 71 sessions were slow", Doubted(Case("recovers"), "slow-stretch").Message);

    [Theory]
    [InlineData(60, 75, "from 60 to 75 sessions were slow")]
    [InlineData(80, 130, "from 131 to 150 sessions were fast")]
    public void A_slow_stretch_is_named_whether_or_not_it_sets_the_capacity(int from, int to, string expected)
    {
        var result = Ramp(load => load >= from && load <= to ? 6000 : Sound(load));

        Assert.Contains(expected, Doubted(result, "slow-stretch").Message);
    }

    [Fact]
    public void A_sick_host_among_sound_ones_is_named()
    {
        var message = Doubted(Case("slow-host"), "slow-host").Message;

        Assert.StartsWith("1 of 4 hosts was slow", message);
        Assert.Contains("On rdsh0, 60 of 60 responses from 41 to 100 sessions", message);
    }

    [Fact]
    public void Hosts_that_saturate_together_are_not_sick()
    {
        var result = Analyze($"{Plain},host", Loads().Select((load, i) => $"{load},{Sound(load)},rds{i % 4}"));

        Assert.Empty(result.Findings);
    }

    [Fact]
    public void A_sick_host_of_a_recorded_run_is_named()
    {
        var run = new SyntheticHold(30, Hours: 1).Make();
        run = run.With(_ => true, session => session with { Host = $"rds{session.Number % 3}" });
        Response Sicken(Response response) =>
            response.Session % 3 == 2 && response.Phase == Phase.Hold ? response with { Ms = 7000 } : response;

        var result = RunAnalysis.Analyze(run with { Responses = [.. run.Responses.Select(Sicken)] });

        Assert.Contains("On rds2, 600 of 600 responses", Doubted(result, "slow-host").Message);
    }

    [Fact]
    public void Hiding_names_hides_the_sick_host()
    {
        var study = new Study("s", [new Configuration("a", [Replicate.Of("1", Case("slow-host"))])]);

        var hidden = new Anonymity().Hide(study).Configurations[0].Results[0];

        Assert.Contains("On machine-1, 60 of 60", Found(hidden, "slow-host").Message);
    }

    [Fact]
    public void Seconds_are_suspected_and_no_more_sessions_are_advised()
    {
        var result = Case("seconds");

        Assert.Contains("holds seconds", Doubted(result, "suspect-unit").Message);
        Assert.StartsWith("Check the unit", Found(result, "not-reached").Remedy);
    }

    [Theory]
    [InlineData(0.01, "holds seconds")]
    [InlineData(1000, "holds microseconds")]
    public void Other_units_are_suspected(double factor, string expected) =>
        Assert.Contains(expected, Doubted(Ramp(load => factor * Sound(load)), "suspect-unit").Message);

    [Fact]
    public void A_unit_that_changes_halfway_is_doubted()
    {
        var result = Ramp(load => load <= 100 ? Sound(load) : Sound(load) / 1000.0);

        Assert.Contains("from 101 sessions on", Doubted(result, "too-fast-responses").Message);
    }
}
