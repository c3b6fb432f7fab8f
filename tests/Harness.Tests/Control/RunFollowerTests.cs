using Harness.Analysis;
using Harness.Analysis.Lists;
using Harness.Analysis.Load;
using Harness.Analysis.Runs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Data.Sqlite;

namespace Harness.Tests.Control;

public sealed class RunFollowerTests : IDisposable
{
    private const int Sessions = 40;
    private const int Knee = 25;
    private const double GapMs = 10_000;

    private readonly Scratch _scratch = new();
    private readonly RunWriter _store;
    private readonly RunFollower _follower;
    private readonly Dictionary<int, long> _sent = [];

    public RunFollowerTests()
    {
        _store = RunWriter.Create(_scratch["run"], new Scenario(), DateTimeOffset.UnixEpoch, "a client", []);
        _follower = new RunFollower(_scratch["run"]);
    }

    public void Dispose()
    {
        _store.Dispose();
        _scratch.Dispose();
    }

    [Theory]
    [InlineData("slow", "Response")]
    [InlineData("silent", "Silence")]
    [InlineData("failing", "Failures")]
    public void Each_look_gives_the_estimate_of_the_whole_run(string pastKnee, string limit)
    {
        for (var launched = 1; launched <= Sessions; launched++)
        {
            var nowMs = launched * GapMs;
            Launch(launched, nowMs);
            var trouble = launched > Knee ? pastKnee : "";
            foreach (var session in Enumerable.Range(1, launched).Where(session => trouble != "silent" || session > 5))
            {
                var outcome = trouble == "failing" ? Outcome.Failed : Outcome.Ok;
                AgentEvent response = new(EventKind.Response, nowMs + session, Value: trouble == "slow" ? 3000 : 500);
                Send(session, [response, new(EventKind.Timer, nowMs + session, "save", 100, outcome)]);
            }
            _store.Save(new Timeline { RampMs = 0, EndMs = nowMs + GapMs });

            var followed = RunAnalysis.Estimate(_follower.ReadSoFar());
            var whole = RunAnalysis.Estimate(RunReader.Read(_scratch["run"]));

            Assert.Equal(whole.Capacity, followed.Capacity);
            Assert.Equal(whole.ByLoad, followed.ByLoad);
            Assert.Equal(whole.Activity!.QuietAtEnd, followed.Activity!.QuietAtEnd);
        }

        Assert.Equal(limit, $"{RunAnalysis.Estimate(_follower.ReadSoFar()).Capacity.Limit}");
    }

    [Fact]
    public void A_long_hold_is_sampled_evenly_and_leaves_the_ramp_whole()
    {
        Launch(1, 0);
        _store.Save(
            new Timeline
            {
                RampMs = 0,
                HoldMs = 1000,
                EndMs = 61_000,
            }
        );
        Send(1, [.. Enumerable.Range(0, 61_000).Select(ms => new AgentEvent(EventKind.Response, ms, Value: 500))]);

        var byPhase = _follower.ReadSoFar().Responses.ToLookup(response => response.Phase, response => response.AtMs);

        Assert.Equal(1000, byPhase[Phase.Ramp].Count());
        Assert.Equal(20_000, byPhase[Phase.Hold].Count());
        Assert.InRange(byPhase[Phase.Hold].Average(), 30_500, 31_500);
    }

    [Fact]
    public void Progress_in_any_order_shows_the_same_silences_as_all_of_its_times()
    {
        var silentAfter = TimeSpan.FromSeconds(60);
        var timeline = new Timeline { EndMs = 1_100_000 };
        SessionEnd?[] ends = [null, SessionEnd.LoggedOff, SessionEnd.Disconnected, SessionEnd.Lost];
        for (var seed = 0; seed < 500; seed++)
        {
            var random = new Random(seed);
            var times = Enumerable.Range(0, random.Next(80)).Select(_ => 1000.0 * random.Next(1000)).ToList();
            var log = new ProgressLog(silentAfter.TotalMilliseconds);
            times.ForEach(log.Add);
            var session = new Session(1, "user", "launcher", 0, 0)
            {
                ReadyMs = random.Next(100_000),
                End = ends[seed % ends.Length],
                EndedMs = random.Next(100_000, 1_000_000),
            };

            var exact = new Activity([session with { ProgressMs = [.. times.Order()] }], timeline, silentAfter);
            var kept = new Activity([session with { ProgressMs = log.Times() }], timeline, silentAfter);

            Assert.Equal(exact.Load.Changes, kept.Load.Changes);
            Assert.Equal(exact.Silent.Changes, kept.Silent.Changes);
            Assert.Equal(exact.Stuck.Changes, kept.Stuck.Changes);
        }
    }

    [Fact]
    public void A_closed_run_is_read_on_several_connections_in_the_same_order()
    {
        const int Agents = 600;
        var sent = new List<(int Session, double AtMs)>();
        _store.InTransaction(() =>
        {
            for (var session = 1; session <= Agents; session++)
            {
                Launch(session, 0);
                var times = Enumerable.Range(0, session % 4).Select(i => 1000.0 - i).ToList();
                Send(session, [.. times.Select(atMs => new AgentEvent(EventKind.Timer, atMs, "save", 1))]);
                sent.AddRange(times.Select(atMs => (session, atMs)));
            }
        });
        IEnumerable<(int, double)> Read() =>
            RunReader.Read(_scratch["run"]).Steps.Select(step => (step.Session, step.AtMs));
        Assert.Equal(sent, Read());

        _store.Dispose();
        Assert.Equal(sent, Read());

        using (var db = RunFormat.Open(_scratch["run"], SqliteOpenMode.ReadWrite))
            db.Execute("DELETE FROM agents WHERE id = 599");
        Assert.Contains("unknown agent, 599", Assert.Throws<BadInputException>(Read).Message);
    }

    [Fact]
    public void Steps_come_back_from_their_log_as_they_went_in()
    {
        var random = new Random(1);
        StepTiming Any(int i) =>
            new(i, random.Next(9), EventKind.Timer, $"{random.Next(4)}", random.NextDouble(), (Outcome)random.Next(3))
            {
                Detail = random.Next(9) == 0 ? $"error {i}" : null,
                IsGroup = random.Next(2) == 0,
            };
        var steps = Enumerable.Range(0, 3000).Select(Any).ToList();
        var log = new StepLog();

        steps.ForEach(log.Add);

        Assert.Equal(steps, log);
    }

    private void Launch(int number, double atMs)
    {
        _store.Save(new Session(number, $"user{number}", "launcher", atMs, atMs) { ReadyMs = atMs });
        _store.SaveAgent(number, AgentRole.Session, number, "host", 0);
    }

    private void Send(int session, AgentEvent[] events)
    {
        var first = _sent.GetValueOrDefault(session);
        Assert.True(_store.Append(session, first, events));
        _sent[session] = first + events.Length;
    }
}
