using System.Collections.Concurrent;
using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Control.Ingest;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;

namespace Harness.Control.Checking;

/// <summary>Logs accounts on and off again, with no workload. Nothing of it is kept.</summary>
/// <param name="monitors">How many monitors reported a moment ago, and are expected again.</param>
internal sealed class LogonPass(
    Scenario scenario,
    RunInfrastructure infrastructure,
    int monitors,
    Interruption interruption
)
{
    /// <summary>A broker need not take the hosts in turn, so a check may try this many logons for each.</summary>
    private const int LogonsPerHost = 2;

    private static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(100);

    private readonly IReadOnlyList<Account> _accounts = Accounts.Load(scenario);
    private readonly RunClock _clock = new(TimeProvider.System);
    private readonly List<(LiveSession Session, Task Life)> _launched = [];

    /// <summary>The temporary run folder, which is removed with the infrastructure.</summary>
    public string Folder => Path.Combine(infrastructure.Scratch, "pass");

    public IEnumerable<LiveSession> Sessions => _launched.Select(each => each.Session);

    /// <summary>
    /// Logs on until each host with a monitor has had a session. Each session runs one probe, and is held open while
    /// the next one logs on, so that a broker moves on to another host.
    /// </summary>
    public Task<Run> OnEachHostAsync() => RunAsync(LogonPurpose.Check, VisitHostsAsync);

    /// <summary>
    /// Logs each account on once, so that its profile exists. The first account goes alone, and the pass ends when
    /// logons are rejected or keep failing.
    /// </summary>
    public Task<Run> OfEachAccountAsync(int atOnce, Action<string> say) =>
        RunAsync(LogonPurpose.WarmUp, (parts, giveUp) => WarmAccountsAsync(parts, atOnce, say, giveUp));

    private async Task VisitHostsAsync(RunParts parts, CancellationToken giveUp)
    {
        var visited = new HashSet<string>();
        var mostLogons = Math.Max(1, LogonsPerHost * parts.Agents.MonitoredHosts.Count);
        foreach (var account in _accounts.Take(mostLogons))
        {
            var (session, _) = await LogOnAsync(account, parts, giveUp);
            if (session.State is not { ReadyMs: not null, Host: { } host })
                return;

            var probeLimit = scenario.Probe.Timeout + scenario.Limits.SilentAfter;
            var untilMs = _clock.NowMs + probeLimit.TotalMilliseconds;
            await WaitWhileAsync(() =>
                session.Baseline.All.Count == 0 && session.State.End is null && _clock.NowMs < untilMs
            );

            visited.Add(host);
            if (visited.IsSupersetOf(parts.Agents.MonitoredHosts))
                return;
        }
    }

    private async Task WarmAccountsAsync(RunParts parts, int atOnce, Action<string> say, CancellationToken giveUp)
    {
        var done = new ConcurrentQueue<Session>();
        async ValueTask WarmAsync(Account account, CancellationToken cancel)
        {
            var firstFailed = done.FirstOrDefault()?.FailedToLogOn == true;
            if (firstFailed || LogonFailures.KeepComing(done) || StopRules.CannotGoOn(done) is not null)
                return;

            var (session, life) = await LogOnAsync(account, parts, giveUp);
            session.AskToLeave();
            await _clock.WaitAsync(life, scenario.Timeouts.Logoff, cancel);

            var state = session.State;
            done.Enqueue(state);
            var outcome = state.LogonMs is { } ms ? $"{Say.Time(ms)} on {state.Host}" : state.Detail;
            say($"{account}: {outcome}");
        }

        await WarmAsync(_accounts[0], interruption.Stop);
        var options = new ParallelOptions { MaxDegreeOfParallelism = atOnce, CancellationToken = interruption.Stop };
        await Parallel.ForEachAsync(_accounts.Skip(1), options, WarmAsync);
    }

    private async Task<Run> RunAsync(LogonPurpose purpose, Func<RunParts, CancellationToken, Task> pass)
    {
        using (var store = RunWriter.Create(Folder, scenario, _clock.Started, "", []))
        {
            using var giveUp = CancellationTokenSource.CreateLinkedTokenSource(interruption.Abandon);
            var agents = new AgentRegistry(scenario, store, _clock, purpose);
            infrastructure.Server.Handler = agents;
            try
            {
                await agents.Monitors.GatherAsync(monitors, interruption.Stop);
                interruption.Stop.ThrowIfCancellationRequested();
                await pass(new RunParts(scenario, infrastructure.Launcher, agents, store, _clock), giveUp.Token);
            }
            finally
            {
                await DrainAsync(giveUp);
            }

            store.ThrowIfFaulted();
        }

        return RunReader.Read(Folder);
    }

    private async Task DrainAsync(CancellationTokenSource giveUp)
    {
        try
        {
            _launched.ForEach(each => each.Session.AskToLeave());
            giveUp.CancelAfter(scenario.Timeouts.Logoff);
            await Task.WhenAll(_launched.Select(each => each.Life));
        }
        finally
        {
            infrastructure.Server.Handler = null;
        }
    }

    private async Task<(LiveSession Session, Task Life)> LogOnAsync(
        Account account,
        RunParts parts,
        CancellationToken giveUp
    )
    {
        (LiveSession Session, Task Life) next;
        lock (_launched)
        {
            next = LiveSession.Launch(account, _launched.Count + 1, _clock.NowMs, parts, giveUp);
            _launched.Add(next);
        }

        await WaitWhileAsync(() => next.Session.IsLoggingOn);
        return next;
    }

    /// <summary>A fault in any session ends the pass.</summary>
    private async Task WaitWhileAsync(Func<bool> goesOn)
    {
        do
        {
            await Task.Delay(Tick, interruption.Stop);
            await FirstFault();
        } while (goesOn());
    }

    private Task FirstFault()
    {
        lock (_launched)
            return _launched.Select(each => each.Life).FirstOrDefault(life => life.IsFaulted) ?? Task.CompletedTask;
    }
}
