using CsCheck;
using Harness.Agent.Machine;
using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Tests.Agent;

public sealed class UsageSumsTests
{
    private const double Megabyte = 1024 * 1024;

    [Fact]
    public void A_test_user_runs_an_agent_and_is_not_the_monitors_own_user()
    {
        (int, string)[] processes =
        [
            (0, "vdi-harness-agent"),
            (1, "vdi-harness-agent"),
            (2, "VDI-Harness-Agent"),
            (3, "vdi-harness-agentw"),
            (4, "winword"),
            (4, "vdi-harness"),
        ];
        string?[] names = [null, "Admin", "ann", "bob", "ceo"];

        var users = TestUsers.Among(processes, session => names[session], monitorUser: "admin");

        Assert.Equal(["ann", "bob"], users.Values.Order());
    }

    [Fact]
    public void Processes_are_summed_by_user_and_by_name()
    {
        var counters = Sums(
            [Process(1, "ann", "edge", 500), Process(2, "bob", "edge", 0)],
            [Process(1, "ann", "edge", 600, 100), Process(2, "bob", "edge", 300, 50), Process(3, "ann", "edge", 50, 25)]
        );

        Assert.Equal(15, counters[(Metrics.UserCpu, "ann")]);
        Assert.Equal(125, counters[(Metrics.UserMemory, "ann")]);
        Assert.Equal(2, counters[(Metrics.ApplicationUsers, "edge")]);
        Assert.Equal(45, counters[(Metrics.ApplicationCpu, "edge")]);
        Assert.Equal(175, counters[(Metrics.ApplicationMemory, "edge")]);
    }

    [Fact]
    public void A_user_who_has_just_logged_on_is_not_counted_yet() =>
        Assert.Empty(Sums([], [Process(1, "ann", "edge", 9000, 100)]));

    [Fact]
    public void An_id_that_is_used_again_is_a_new_process()
    {
        var counters = Sums([Process(1, "ann", "word", 5000)], [Process(1, "ann", "excel", 200) with { Started = 7 }]);

        Assert.Equal(20, counters[(Metrics.UserCpu, "ann")]);
    }

    [Fact]
    public void Of_ended_children_and_grandchildren_only_the_time_within_the_interval_counts()
    {
        var shell = Process(1, "ann", "sh", 0);
        var child = Process(2, "ann", "make", 1000) with { ParentId = 1, ReapedCpuMs = 500 };
        var grandchild = Process(3, "ann", "cc", 2000) with { ParentId = 2 };
        var orphan = Process(4, "ann", "daemon", 9000) with { ParentId = 99 };

        var counters = Sums([shell, child, grandchild, orphan], [shell with { ReapedCpuMs = 3800 }]);

        Assert.Equal(30, counters[(Metrics.UserCpu, "ann")]);
        Assert.Equal(30, counters[(Metrics.ApplicationCpu, Metrics.OtherApplications)]);
    }

    [Fact]
    public void Memory_that_cannot_be_read_in_full_is_missing()
    {
        UserProcess[] processes = [Process(1, "ann", "sh", 0, 5), Process(2, "ann", "edge", 0, null)];

        var counters = Sums(processes, processes);

        Assert.DoesNotContain((Metrics.UserMemory, "ann"), counters.Keys);
        Assert.DoesNotContain((Metrics.ApplicationMemory, "edge"), counters.Keys);
        Assert.Equal(5, counters[(Metrics.ApplicationMemory, "sh")]);
    }

    [Fact]
    public void A_small_but_busy_application_keeps_its_name()
    {
        var large = Enumerable.Range(1, 30).Select(id => Process(id, "ann", $"large{id}", 0, 100)).ToArray();

        var counters = Sums(large, [.. large, Process(31, "ann", "busy", 800, 1)]);

        Assert.Equal(80, counters[(Metrics.ApplicationCpu, "busy")]);
        Assert.Equal(1100, counters[(Metrics.ApplicationMemory, Metrics.OtherApplications)]);
    }

    [Fact]
    public void Users_and_applications_both_add_up_to_what_the_processes_used() =>
        Gen.Select(Gen.Int[1, 5], Gen.Int[1, 40], Gen.Int[0, 1000], Gen.Int[0, 500])
            .Array[1, 80]
            .Check(drawn =>
            {
                var now = drawn
                    .Select((each, id) => Process(id, $"u{each.Item1}", $"a{each.Item2}", 70 + each.Item3, each.Item4))
                    .ToArray();
                var counters = Sums([.. now.Select(process => process with { CpuMs = 70 })], now);
                double Total(string metric) =>
                    counters.Where(each => each.Key.Metric == metric).Sum(each => each.Value);

                var cpuPercent = drawn.Sum(each => each.Item3) / 10.0;
                var memoryMb = drawn.Sum(each => each.Item4);
                Assert.Equal(cpuPercent, Total(Metrics.UserCpu), 6);
                Assert.Equal(cpuPercent, Total(Metrics.ApplicationCpu), 6);
                Assert.Equal(memoryMb, Total(Metrics.UserMemory), 6);
                Assert.Equal(memoryMb, Total(Metrics.ApplicationMemory), 6);
                Assert.InRange(counters.Keys.Count(key => key.Metric == Metrics.ApplicationUsers), 1, 21);
            });

    [Fact]
    public void Processes_are_read_at_every_sixth_heartbeat()
    {
        var journal = new Journal();
        var watch = new UsageCollector(journal, MemoryKind.Pss, () => [Process(1, "ann", "sh", 0)]);

        for (var heartbeat = 1; heartbeat <= 20; heartbeat++)
        {
            journal.NowMs = 5000 * heartbeat;
            watch.OnHeartbeat();
        }

        var intervals = journal.Events.Where(counter => counter.Name == Metrics.UsageInterval);
        Assert.Equal([(60_000, 30_000), (90_000, 30_000)], intervals.Select(each => (each.AtMs, each.Value)));
    }

    private static UserProcess Process(int id, string user, string name, double cpuMs, double? memoryMb = 0) =>
        new(id, Started: 1, user, name, cpuMs, memoryMb * Megabyte);

    /// <summary>Over one second.</summary>
    private static Dictionary<(string Metric, string Subject), double> Sums(UserProcess[] before, UserProcess[] now) =>
        UsageSums
            .Between(new ProcessList(0, before), new ProcessList(1000, now), MemoryKind.Pss)
            .ToDictionary(counter => (counter.Name!, counter.Detail!), counter => counter.Value);

    private sealed class Journal : IJournal
    {
        public List<AgentEvent> Events { get; } = [];

        public double NowMs { get; set; }

        public void Record(AgentEvent happened) => Events.Add(happened);

        public void SendSoon() { }
    }
}
