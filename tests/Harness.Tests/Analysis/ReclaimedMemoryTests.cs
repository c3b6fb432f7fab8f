using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Tests.Analysis;

public sealed class ReclaimedMemoryTests
{
    [Theory]
    [InlineData(Metrics.MemoryBallooned, "memory-ballooned", 20, true)]
    [InlineData(Metrics.MemorySwapped, "memory-swapped", 35, true)]
    [InlineData(Metrics.MemorySwapped, "memory-swapped", 46, false)]
    public void Reclaimed_memory_is_a_doubt_up_to_the_capacity(string metric, string id, int fromLoad, bool doubts)
    {
        var finding = Assert.Single(Findings(metric, load => load >= fromLoad ? 2048 : 0));

        Assert.Equal((id, Severity.Warning), (finding.Id, finding.Severity));
        Assert.Contains($"up to 2,048 MB on esx1, growing from a load of {fromLoad} sessions", finding.Message);
        Assert.Equal(doubts, finding.Doubt is not null);
    }

    [Fact]
    public void What_is_left_from_earlier_is_no_doubt()
    {
        var finding = Assert.Single(Findings(Metrics.MemorySwapped, _ => 300));

        Assert.Contains("300 MB on esx1 from the start", finding.Message);
        Assert.Null(finding.Doubt);
    }

    [Fact]
    public void None_is_no_finding() => Assert.Empty(Findings(Metrics.MemoryBallooned, _ => 0));

    private static IReadOnlyList<Finding> Findings(string metric, Func<int, double> mbAtLoad)
    {
        var samples = Enumerable
            .Range(1, 50)
            .Select(load => new Sample(
                (load * Synthetic.GapMs) - 5000,
                "esx1",
                MachineRole.PhysicalHost,
                metric,
                mbAtLoad(load)
            ));
        var run = Synthetic.Ramp();
        return RunAnalysis.Analyze(run with { Samples = [.. run.Samples, .. samples] }).Findings;
    }
}
