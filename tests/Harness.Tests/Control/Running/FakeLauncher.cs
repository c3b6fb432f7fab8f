using System.Collections.Concurrent;
using Harness.Control.Running;
using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control.Running;

/// <summary>Its sessions' agents talk straight to the controller's desk, each time that <see cref="Beat"/> is called.</summary>
internal sealed class FakeLauncher(Rig rig, TimeProvider time) : ILauncher
{
    private readonly ConcurrentQueue<Agent> _agents = [];

    public Rig Rig => rig;

    public Action<SessionOrder> OnOpen { get; set; } = _ => { };

    public Action OnStartMonitor { get; set; } = () => { };

    /// <summary>Gets the session's number.</summary>
    public Func<int, Task<string?>> OnClose { get; set; } = _ => Task.FromResult<string?>(null);

    public Func<Task> OnDispose { get; set; } = () => Task.CompletedTask;

    public int Opened => _agents.Count;

    public int Working => _agents.Count(agent => agent.Next > 0 && !agent.Exit.Task.IsCompleted);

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

    private void Report(Agent agent, double nowMs)
    {
        var desk = rig.Server.Desk!;
        Receipt? Send(params AgentEvent[] events) =>
            desk.Receive(new EventBatch(agent.Name, nowMs, agent.Next, events));

        var hello = new CheckIn(agent.Name, AgentRole.Session, agent.User, "rdsh01", nowMs, time.GetUtcNow());
        var work = desk.CheckIn(hello)?.Work;
        var kind = work?.Baseline is not null && agent.Next < 4 ? EventKind.BaselineResponse : EventKind.Response;
        var receipt = Send(agent.Next == 0 ? new AgentEvent(EventKind.Ready, nowMs) : new(kind, nowMs, Value: 700));
        agent.Next++;
        if (receipt is { LogOff: false })
            return;
        Send(new AgentEvent(EventKind.LoggedOff, nowMs));
        agent.Exit.SetResult(new ClientExit(SessionEnd.Refused, "it logged off"));
    }

    private sealed record Agent(string Name, string User)
    {
        public TaskCompletionSource<ClientExit> Exit { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

        public long Next { get; set; }
    }
}
