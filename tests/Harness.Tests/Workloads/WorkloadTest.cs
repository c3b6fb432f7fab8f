using Harness.Control.Inputs;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using Harness.Workloads;

namespace Harness.Tests.Workloads;

/// <summary>Reads workloads and their files from a scratch folder, as the controller does.</summary>
public abstract class WorkloadTest : IDisposable
{
    protected WorkloadTest() => Screen = new FakeWindowSystem(Journal);

    internal Scratch Scratch { get; } = new();

    internal FakeJournal Journal { get; } = new();

    internal FakeWindowSystem Screen { get; }

    /// <summary>The keys and characters that the applications got.</summary>
    protected string Typed => string.Concat(Screen.Received.Select(input => input.Split(": ")[^1]));

    protected List<AgentEvent> Failures => Journal.Events.FindAll(happened => happened.Outcome != Outcome.Ok);

    public void Dispose()
    {
        Scratch.Dispose();
        GC.SuppressFinalize(this);
    }

    protected Workload Load(string yaml) => ScenarioFile.LoadWorkload(Scratch.Write("w.yaml", yaml));

    protected SessionWork WorkOf(string yaml, int session = 1, int sessions = 1)
    {
        var workload = Load(yaml);
        var neverProbes = new Probe { Every = TimeSpan.FromDays(10_000) };
        return new SessionWork(workload, neverProbes, null, Seed: session, TimeSpan.FromSeconds(20))
        {
            Session = session,
            Inputs = new InputAllocator(Enumerable.Repeat(workload, sessions)).For(session),
        };
    }

    /// <summary>On a fake desktop and on fake time. It logs off after the loops, or after an hour.</summary>
    protected void Run(string yaml, int loops = 1, int session = 1)
    {
        using var logOff = new CancellationTokenSource();
        using var user = new SimulatedUser(WorkOf(yaml, session, session), "ann", ["true"], Journal, () => Screen);
        var loopsLeft = loops;
        user.LoopEnded += () =>
        {
            loopsLeft--;
            if (loopsLeft == 0)
                logOff.Cancel();
        };
        Journal.After(TimeSpan.FromHours(1).TotalMilliseconds, logOff.Cancel);
        user.Run(logOff.Token);
    }

    protected string MistakeIn(string yaml, int sessions = 1) =>
        Assert.Throws<BadInputException>(() => WorkOf(yaml, sessions: sessions)).Message;
}
