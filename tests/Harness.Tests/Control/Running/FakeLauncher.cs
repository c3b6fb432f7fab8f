using System.Collections.Concurrent;
using Harness.Control.Running;
using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control.Running;

/// <summary>Its sessions' agents talk straight to the controller's handler, each time that <see cref="Beat"/> is called.</summary>
internal sealed class FakeLauncher(RunInfrastructure infrastructure, TimeProvider time) : ILauncher
{
    private readonly ConcurrentQueue<Agent> _agents = [];

    public RunInfrastructure Infrastructure => infrastructure;

    public Action<SessionOrder> OnOpen { get; set; } = _ => { };

    public Action OnStartMonitor { get; set; } = () => { };

    /// <summary>Gets the session's number.</summary>
    public Func<int, Task<string?>> OnClose { get; set; } = _ => Task.FromResult<string?>(null);

    public Func<Task> OnDispose { get; set; } = () => Task.CompletedTask;

    /// <summary>Gets the number of sessions at work.</summary>
    public Func<int, double> ResponseMs { get; set; } = _ => 700;

    /// <summary>Gets the session's user. A frozen session reports nothing, but still logs off.</summary>
    public Func<string, bool> IsFrozen { get; set; } = _ => false;

    public int Opened => _agents.Count;

    public int Working => _agents.Count(IsWorking);

    public int LoggedOff => _agents.Count(agent => agent.Exit.Task.IsCompleted);

    public bool IsDisposed { get; private set; }

    public Task<Prepared> PrepareAsync(CancellationToken cancel) => Task.FromResult(new Prepared("a fake client", []));

    public void StartMonitor() => OnStartMonitor();

    public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) => Task.FromResult<Enquiry?>(null);

    public Client Open(SessionOrder order)
    {
        OnOpen(order);
        var agent = new Agent($"agent {_agents.Count}", order.Account.User);
        _agents.Enqueue(agent);
        return new Client(agent.Exit.Task, _ => OnClose(order.Number));
    }

    public async ValueTask DisposeAsync()
    {
        IsDisposed = true;
        await OnDispose();
    }

    public void Beat()
    {
        foreach (var agent in _agents.Where(agent => !agent.Exit.Task.IsCompleted))
            Report(agent, time.GetElapsedTime(0).TotalMilliseconds % 1e11);
    }

    private bool IsWorking(Agent agent) =>
        agent is { Next: > 0, IsPaused: false, Exit.Task.IsCompleted: false } && !IsFrozen(agent.User);

    private void Report(Agent agent, double nowMs)
    {
        var handler = infrastructure.Server.Handler!;
        Receipt? Send(params AgentEvent[] events)
        {
            var batch = new EventBatch(agent.Name, nowMs, agent.Next, events);
            agent.Next += events.Length;
            return handler.Receive(batch);
        }

        var hello = new CheckIn(agent.Name, AgentRole.Session, agent.User, "rdsh01", nowMs, time.GetUtcNow())
        {
            Features = [AgentFeatures.Pause],
        };
        var work = handler.CheckIn(hello)?.Work;
        var receipt = IsFrozen(agent.User) ? Send() : Send(NextEvent(agent, work, nowMs));
        agent.MustPause = receipt?.Pause == true;
        if (receipt is { LogOff: false })
            return;
        Send(new AgentEvent(EventKind.LoggedOff, nowMs));
        agent.Exit.SetResult(new ClientExit(SessionEnd.Refused, "it logged off"));
    }

    private AgentEvent NextEvent(Agent agent, SessionWork? work, double nowMs)
    {
        if (agent.Next == 0)
            return new AgentEvent(EventKind.Ready, nowMs);
        if (agent.MustPause != agent.IsPaused)
        {
            agent.IsPaused = agent.MustPause;
            return new AgentEvent(agent.IsPaused ? EventKind.Paused : EventKind.Resumed, nowMs);
        }
        if (agent.IsPaused)
            return new AgentEvent(EventKind.Progress, nowMs);
        var kind = work?.Baseline is not null && agent.Next < 4 ? EventKind.BaselineResponse : EventKind.Response;
        return new AgentEvent(kind, nowMs, Value: ResponseMs(Working));
    }

    private sealed record Agent(string Name, string User)
    {
        public TaskCompletionSource<ClientExit> Exit { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

        public long Next { get; set; }

        public bool MustPause { get; set; }

        public bool IsPaused { get; set; }
    }
}
