using System.Collections.Concurrent;
using System.Diagnostics;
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
internal static class LogonPass
{
    /// <summary>An idle monitor looks for a run every two seconds.</summary>
    private static readonly TimeSpan ForMonitors = TimeSpan.FromSeconds(3);

    /// <summary>
    /// Holds each session while it opens the next, so that a broker moves on, until each host with a monitor has had one.
    /// Each runs one probe.
    /// </summary>
    public static async Task<(Run Run, IReadOnlyList<LiveSession> Sessions)> OnEachHostAsync(
        Scenario scenario,
        Rig rig,
        Interruption interruption
    )
    {
        var sessions = new List<LiveSession>();
        async Task VisitAsync(
            IReadOnlyList<Account> accounts,
            AgentDesk desk,
            Func<Account, bool, Task<LiveSession>> logOn
        )
        {
            await Task.Delay(ForMonitors, interruption.Stop);
            var visited = new HashSet<string>();
            foreach (var account in accounts.Take(Math.Max(1, 2 * desk.MonitoredHosts.Count)))
            {
                var session = await logOn(account, false);
                sessions.Add(session);
                if (session.State is not { ReadyMs: not null, Host: { } host })
                    return;
                await WaitForProbeAsync(session, scenario, interruption.Stop);
                visited.Add(host);
                if (visited.IsSupersetOf(desk.MonitoredHosts))
                    return;
            }
        }

        var run = await RunAsync(scenario, LogonPurpose.Check, rig, interruption, VisitAsync);
        return (run, sessions);
    }

    /// <summary>It is removed with the rig.</summary>
    public static string FolderIn(Rig rig) => Path.Combine(rig.Scratch, "pass");

    /// <summary>Each account once, so that its profile exists. The first goes alone, and the pass ends when logons are rejected or keep failing.</summary>
    public static Task<Run> OfEachAccountAsync(
        Scenario scenario,
        Rig rig,
        int atOnce,
        Action<string> say,
        Interruption interruption
    ) => RunAsync(scenario, LogonPurpose.WarmUp, rig, interruption, async (accounts, _, logOn) =>
        {
            var done = new ConcurrentQueue<Session>();
            async ValueTask WarmAsync(Account account, CancellationToken cancel)
            {
                if (
                    done.FirstOrDefault()?.FailedToLogOn == true
                    || LogonFailures.KeepComing(done)
                    || StopRules.CannotGoOn(done) is not null
                )
                {
                    return;
                }

                var session = (await logOn(account, true)).State;
                done.Enqueue(session);
                say($"{account}: {(session.LogonMs is { } ms ? $"{Say.Time(ms)} on {session.Host}" : session.Detail)}");
            }

            await WarmAsync(accounts[0], interruption.Stop);
            await Parallel.ForEachAsync(
                accounts.Skip(1),
                new ParallelOptions { MaxDegreeOfParallelism = atOnce, CancellationToken = interruption.Stop },
                WarmAsync
            );
        });

    private static async Task WaitForProbeAsync(LiveSession session, Scenario scenario, CancellationToken stop)
    {
        var limit = scenario.Probe.Timeout + scenario.Limits.SilentAfter;
        var waited = Stopwatch.StartNew();
        while (session.Baseline.All.Count == 0 && session.State.End is null && waited.Elapsed < limit)
            await Task.Delay(100, stop);
    }

    /// <param name="pass">Gets a way to log an account on, and if asked off again.</param>
    private static async Task<Run> RunAsync(
        Scenario scenario,
        LogonPurpose purpose,
        Rig rig,
        Interruption interruption,
        Func<IReadOnlyList<Account>, AgentDesk, Func<Account, bool, Task<LiveSession>>, Task> pass
    )
    {
        var (clock, folder, sessions) = (
            new RunClock(TimeProvider.System),
            FolderIn(rig),
            new List<(LiveSession Session, Task Life)>()
        );
        var accounts = Accounts.Load(scenario);
        using (var store = RunWriter.Create(folder, scenario, clock.Started, "", []))
        {
            using var giveUp = CancellationTokenSource.CreateLinkedTokenSource(interruption.Abandon);
            var desk = new AgentDesk(scenario, store, clock, purpose);
            rig.Server.Desk = desk;
            async Task<LiveSession> LogOnAsync(Account account, bool andOff)
            {
                (LiveSession Session, Task Life) next;
                lock (sessions)
                {
                    sessions.Add(
                        next = LiveSession.Launch(
                            account,
                            sessions.Count + 1,
                            clock.NowMs,
                            new(scenario, rig.Launcher, desk, store, clock),
                            giveUp.Token
                        )
                    );
                }

                while (next.Session.IsLoggingOn)
                    await Task.Delay(100, interruption.Stop);
                if (andOff)
                {
                    next.Session.AskToLeave();
                    await clock.WaitAsync(next.Life, scenario.Timeouts.Logoff, interruption.Stop);
                }
                return next.Session;
            }

            try
            {
                await pass(accounts, desk, LogOnAsync);
            }
            finally
            {
                sessions.ForEach(each => each.Session.AskToLeave());
                giveUp.CancelAfter(scenario.Timeouts.Logoff);
                await Task.WhenAll(sessions.Select(each => each.Life));
                rig.Server.Desk = null;
            }
            store.ThrowIfFaulted();
        }
        return RunReader.Read(folder);
    }
}
