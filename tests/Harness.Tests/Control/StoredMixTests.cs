using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol.Workloads;
using Harness.Reporting;
using Harness.Tests.Analysis;

namespace Harness.Tests.Control;

public sealed class StoredMixTests
{
    /// <summary>If the dealing changed, stored runs would show their timers under the wrong workloads.</summary>
    [Theory]
    [InlineData("abababababab", 1.0, 1.0)]
    [InlineData("babbbabbbabb", 1.0, 3.0)]
    [InlineData("abcaabacbaabcaabacba", 5.0, 3.0, 2.0)]
    [InlineData("aabaaabaaaba", 0.75, 0.25)]
    public void Sessions_are_dealt_as_they_were_in_every_stored_run(string expected, params double[] weights)
    {
        var mix = weights.Select((weight, i) => Share($"{(char)('a' + i)}", weight));

        var workloads = Stored([.. mix], expected.Length).Workloads;

        var dealt = Enumerable
            .Range(1, expected.Length)
            .Select(session => workloads.Single(workload => workload.Sessions.Contains(session)).Name);
        Assert.Equal(expected, string.Concat(dealt));
    }

    [Fact]
    public void Workloads_with_one_name_stay_apart()
    {
        var office = Share("office", 1);

        var workloads = Stored([office, office, Share("office (2)", 1), Share("kiosk", 1)], sessions: 8).Workloads;

        Assert.Equal(["office (1)", "office (2) (2)", "office (2) (3)", "kiosk"], workloads.Select(each => each.Name));
        Assert.Equal([2, 6], workloads[1].Sessions.Order());
    }

    [Fact]
    public void A_run_without_a_mix_has_no_workloads() => Assert.Empty(Stored(mix: null, sessions: 3).Workloads);

    [Fact]
    public void Each_workload_has_the_timers_and_the_memory_of_its_own_sessions()
    {
        var ramp = Synthetic.Ramp().WithUsage((session, _) => new(session, 10, session % 2 == 1 ? 300 : 900));
        var run = ramp with
        {
            Steps = [.. ramp.Steps, .. ramp.Steps.Select(step => step with { Session = 2, Ms = 700 })],
            Workloads = Stored([Share("light", 1), Share("heavy", 1), Share("rare", 0.001)], sessions: 50).Workloads,
        };

        var result = RunAnalysis.Analyze(run);

        Assert.Equal([25, 25, 0], result.Workloads.Select(workload => workload.Sessions));
        Assert.Equal([100, 700, null], result.Workloads.Select(each => each.Timers.SingleOrDefault()?.Ms?.Mean));
        Assert.Equal([300, 900, null], result.Workloads.Select(each => each.PerUser?.MemoryMb?.Mean));
        Assert.Equal(400, Assert.Single(result.Timers).Ms!.Mean);
        Assert.Contains(">heavy: 25 sessions</p>", Report.Of(result).Html());

        using var scratch = new Scratch();
        Export.Of(result).WriteCsv(scratch.Root);
        var lastColumn = File.ReadLines(scratch["sessions.csv"]).Select(line => line.Split(',')[^1]);
        Assert.Equal(["workload", "light", "heavy"], lastColumn.Take(3));
    }

    private static WorkloadShare Share(string name, double weight) =>
        new()
        {
            Weight = weight,
            Workload = new Workload { Name = name, Steps = [new Step()] },
        };

    private static Run Stored(WorkloadShare[]? mix, int sessions)
    {
        using var scratch = new Scratch();
        var scenario = ScenarioFile.Load(Repository.PathOf("scenarios/quickstart.yaml"), []).Scenario with
        {
            Mix = mix,
        };
        using (var store = RunWriter.Create(scratch.Root, scenario, DateTimeOffset.UnixEpoch, "a client", []))
        {
            for (var number = 1; number <= sessions; number++)
                store.Save(new Session(number, $"user{number}", "launcher", 0, 0));
        }
        return RunReader.Read(scratch.Root);
    }
}
