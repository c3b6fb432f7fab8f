using Harness.Analysis;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>
/// Asks the session hosts' monitors for sessions that the test accounts still have, and if told to has them logged off.
/// </summary>
internal sealed class HostLeftovers
{
    private const int MostNamed = 10;

    /// <summary>Time for a logoff to end that the previous command has only just begun.</summary>
    private static readonly TimeSpan Grace = TimeSpan.FromSeconds(2);

    private readonly Scenario _scenario;
    private readonly bool _logsOff;
    private readonly RunClock _clock;
    private readonly MonitorRegistry _monitors;
    private readonly List<string> _remarks = [];

    public HostLeftovers(Scenario scenario, IReadOnlyList<Account> accounts, bool logOff, TimeProvider time)
    {
        _scenario = scenario;
        _logsOff = logOff;
        _clock = new RunClock(time);
        _monitors = new MonitorRegistry(scenario, _clock);
        Accounts = accounts;
        Handler = new MonitorOnlyHandler(scenario, _monitors);
    }

    public IReadOnlyList<Account> Accounts { get; }

    public MonitorOnlyHandler Handler { get; }

    /// <summary>What was logged off, and where nobody could look, as clauses.</summary>
    public IReadOnlyList<string> Remarks => _remarks;

    /// <summary>The hosts whose monitor reported.</summary>
    public IReadOnlyList<MonitoredHost> Hosts { get; private set; } = [];

    public async Task ClearAsync(IngestServer server, CancellationToken cancel)
    {
        server.Handler = Handler;
        try
        {
            await ClearAsync(cancel);
        }
        finally
        {
            server.Handler = null;
        }
    }

    /// <exception cref="RunFailedException">A session is left.</exception>
    public async Task ClearAsync(CancellationToken cancel)
    {
        await _monitors.GatherAsync(expected: null, cancel);
        Hosts = await AskAsync(QuestionKind.List, cancel);

        var whySilent = Hosts.Where(host => !host.HasAnswered).Select(host => host.WhySilent()).ToList();
        if (whySilent.Count > 0)
            Tell($"not every host was checked, because {Say.List(whySilent, most: 3)}");
        if (Hosts.Count == 0 && _logsOff && _scenario.Target.Connector != ConnectorKind.Local)
            Tell("none can be logged off, because no monitor reports");
        if (Describe(Hosts) is not { } found)
            return;

        if (_logsOff)
        {
            await LogOffAsync(cancel);
            Tell($"logged off {found}");
        }
        else if (await WaitUntilGoneAsync(Grace, cancel) is { } left)
        {
            throw new RunFailedException(
                $"A logon would only reconnect to the leftover session of {left}. "
                    + "Log it off, or add --log-off-leftovers."
            );
        }
    }

    /// <returns>The test accounts' sessions, in words; null when there are none.</returns>
    private static string? Describe(IReadOnlyList<MonitoredHost> hosts)
    {
        var sessions =
            from host in hosts
            from report in host.Reports
            where report.Session is not null
            select $"{report.Account} on {host.Name} ({report.Session!.State})";
        return sessions.Any() ? Say.List(sessions, MostNamed) : null;
    }

    private async Task LogOffAsync(CancellationToken cancel)
    {
        var refusals =
            from host in await AskAsync(QuestionKind.LogOff, cancel)
            from report in host.Reports
            where report.Refusal is not null
            select $"{report.Account} on {host.Name} ({report.Refusal})";
        if (refusals.Any())
        {
            throw new RunFailedException(
                $"The monitor did not log off {Say.List(refusals, MostNamed)}. "
                    + "If that is a test account, log it off by hand."
            );
        }

        var limit = _scenario.Timeouts.Logoff;
        if (await WaitUntilGoneAsync(limit, cancel) is { } left)
        {
            throw new RunFailedException(
                $"The logoff of {left} did not end within {Say.Time(limit.TotalMilliseconds)} (timeouts.logoff). "
                    + "Reset that session, or restart its host."
            );
        }
    }

    /// <returns>The sessions that are left; null when there are none.</returns>
    private async Task<string?> WaitUntilGoneAsync(TimeSpan limit, CancellationToken cancel)
    {
        var untilMs = _clock.NowMs + limit.TotalMilliseconds;
        var latest = Hosts.ToDictionary(host => host.Name);
        while (true)
        {
            // A host that stops answering has not shown that its sessions are gone.
            foreach (var host in (await AskAsync(QuestionKind.List, cancel)).Where(host => host.HasAnswered))
                latest[host.Name] = host;
            var left = Describe([.. latest.Values]);
            if (left is null || _clock.NowMs >= untilMs)
                return left;
        }
    }

    private async Task<IReadOnlyList<MonitoredHost>> AskAsync(QuestionKind kind, CancellationToken cancel)
    {
        var names = Accounts.Select(account => account.Name).ToList();
        var hosts = await _monitors.AskAsync(kind, names, onlyHost: null, loadSinceMs: 0, cancel);
        cancel.ThrowIfCancellationRequested();
        return hosts;
    }

    private void Tell(string remark)
    {
        _remarks.Add(remark);
        Logs.Controller.Warn($"Leftover sessions: {remark}.");
    }
}
