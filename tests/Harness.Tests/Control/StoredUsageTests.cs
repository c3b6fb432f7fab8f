using Harness.Agent.Machine;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control;

/// <summary>From a monitor's lists of processes, through run.db, to sessions.</summary>
public sealed class StoredUsageTests
{
    [Fact]
    public void Users_become_sessions_whatever_their_case_and_domain()
    {
        var run = Stored(["ANN", "bob", "stranger"], Session(1, @"LAB\Ann"), Session(2, "Bob@lab.example"));

        var sample = Assert.Single(run.Usage);
        Assert.Equal([new(1, 10, 1), new(2, 20, 2)], sample.Sessions);
        Assert.Equal([new("edge", 3, 60, 6)], sample.Applications);
        Assert.Equal(3, sample.TestUsers);
        Assert.Equal(1000, sample.FromMs);
        Assert.Equal(MemoryKind.PrivateBytes, sample.MemoryKind);
        Assert.Empty(run.ProcessSamples);
        Assert.Empty(run.Samples);
    }

    [Fact]
    public void A_user_is_the_session_that_is_open_on_that_host_at_that_time()
    {
        var earlier = Session(1, "ann") with { EndedMs = 500 };
        var elsewhere = Session(2, "ann") with { Host = "other-host" };

        var run = Stored(["ann"], earlier, elsewhere, Session(3, "ann"));

        Assert.Equal(3, Assert.Single(run.Usage[0].Sessions).Session);
    }

    [Fact]
    public void Two_sessions_of_one_name_on_one_host_get_no_figures() =>
        Assert.Empty(Stored(["ann"], Session(1, @"A\ann"), Session(2, @"B\ann")).Usage[0].Sessions);

    private static Session Session(int number, string user) =>
        new(number, user, "launcher", 0, 0) { Host = "HOST", StartedMs = 0 };

    /// <summary>The n-th user takes n times 10% of a core, and n MB.</summary>
    private static Run Stored(string[] users, params Session[] sessions)
    {
        var now = users.Select((user, i) => new UserProcess(i, 0, user, "edge", 100 * (i + 1), (i + 1) << 20)).ToList();
        var before = now.ConvertAll(process => process with { CpuMs = 0 });
        var counters = UsageSums.Between(new(1000, before), new(2000, now), MemoryKind.PrivateBytes);

        using var scratch = new Scratch();
        var scenario = ScenarioFile.Load(Repository.PathOf("scenarios/quickstart.yaml"), []).Scenario;
        using (var store = RunWriter.Create(scratch.Root, scenario, DateTimeOffset.UnixEpoch, "a client", []))
        {
            foreach (var session in sessions)
                store.Save(session);
            store.SaveAgent(1, AgentRole.Monitor, null, "host", 0);
            // As when the clock's offset is corrected in the middle of a sample.
            store.Append(1, 0, [.. counters.Select((counter, i) => counter with { AtMs = counter.AtMs - (i / 2) })]);
        }
        return RunReader.Read(scratch.Root);
    }
}
