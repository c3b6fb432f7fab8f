using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;

namespace Harness.Tests.Analysis;

public sealed class AdviceTests
{
    [Theory]
    [InlineData(TestKind.Steady, 1000)]
    [InlineData(TestKind.Steady, 49)]
    [InlineData(TestKind.Storm, 1000)]
    [InlineData(TestKind.Storm, 49)]
    public void Only_a_ramp_is_advised_to_take_more_sessions(TestKind test, int knee)
    {
        static bool AdvisesMore(Finding finding) => finding.Remedy.Contains("ramp.sessions", StringComparison.Ordinal);
        var run = Synthetic.Ramp(knee: knee);

        var findings = RunAnalysis.Analyze(run with { Setup = run.Setup with { Test = test } }).Findings;

        Assert.Contains(RunAnalysis.Analyze(run).Findings, AdvisesMore);
        Assert.DoesNotContain(findings, AdvisesMore);
        Assert.DoesNotContain(findings, finding => finding.Id == "not-reached");
    }

    [Fact]
    public void A_pool_that_ran_out_is_said_once()
    {
        var run = Synthetic.Ramp(knee: 1000);

        var result = RunAnalysis.Analyze(run with { Setup = run.Setup with { PoolSize = 50 } });

        Assert.Equal("pool-exhausted", Assert.Single(result.Findings).Id);
    }

    [Fact]
    public void An_interrupted_run_has_a_provisional_capacity()
    {
        var run = Synthetic.Ramp();

        var result = RunAnalysis.Analyze(run with { Timeline = run.Timeline! with { End = RunEnd.Interrupted } });

        Assert.EndsWith("provisional, because a run was interrupted.", result.Answer);
    }
}
