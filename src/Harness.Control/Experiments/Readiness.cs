using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Control.Ingest;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <summary>Waits until the session hosts are up, free of the test's sessions, and quiet.</summary>
/// <param name="monitors">How many session hosts to wait for, unless the scenario says.</param>
internal sealed class Readiness(Scenario scenario, int monitors, RunContext context)
{
    /// <summary>
    /// The first seconds are always spent waiting for something, so the terminal is not told of those.
    /// </summary>
    private const double SilentForMs = 10_000;

    private static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan RetryTargetEvery = TimeSpan.FromSeconds(2);

    private readonly RunClock _clock = new(context.Time);
    private readonly double _settleMs = scenario.Experiment.SettleWith(scenario.Target).TotalMilliseconds;
    private readonly double _waitMs = scenario.Experiment.ReadyTimeoutWith(scenario.Target).TotalMilliseconds;
    private string? _said;
    private string? _shown;

    /// <summary>How many VMs a reset has started. Absent without one.</summary>
    public int? PoweredVms { get; init; }

    /// <summary>How many monitors to wait for. A VM that is kept off has none.</summary>
    public int Expected
    {
        get
        {
            var isLocal = scenario.Target.Connector == ConnectorKind.Local;
            var usual = isLocal ? 1 : PoweredVms ?? monitors;
            return Math.Min(scenario.Experiment.SessionHosts ?? usual, PoweredVms ?? int.MaxValue);
        }
    }

    private double LimitMs => _waitMs + _settleMs;

    /// <exception cref="RunFailedException">
    /// A host did not come up, kept a session, or has the wrong mitigations.
    /// </exception>
    public async Task<IReadOnlyList<Finding>> WaitAsync(CancellationToken cancel)
    {
        await using var infrastructure = new RunInfrastructure(scenario);
        await UntilReachableAsync(infrastructure.Launcher, cancel);
        await infrastructure.ListenAsync();
        if (context.LogOffLeftovers)
            await Leftovers.ClearAsync(scenario, infrastructure, Accounts.Load(scenario), context);
        var isLocal = scenario.Target.Connector == ConnectorKind.Local;
        var idleMonitors = new IdleMonitorRegistry(scenario, _clock);
        infrastructure.Server.Handler = idleMonitors;
        if (isLocal)
            infrastructure.Launcher.StartMonitor();

        var users = Accounts.Load(scenario).Select(account => account.User).ToList();
        return await UntilSettledAsync(idleMonitors, users, cancel);
    }

    /// <returns>Why the hosts are not ready, as a clause; null when they are.</returns>
    private static string? Obstacle(IReadOnlyList<IdleMonitorRegistry.Host> hosts, int expected, List<string> users)
    {
        if (hosts.Count < expected)
            return $"the monitors of only {hosts.Count} of {Say.Count(expected, "session host")} report";

        foreach (var host in hosts)
        {
            var user = host.Users.Intersect(users, StringComparer.OrdinalIgnoreCase).FirstOrDefault();
            if (user is not null)
                return $"{user} is still logged on to {host.Name}";
        }

        return null;
    }

    /// <returns>A warning if a host is still busy when the time is up.</returns>
    private async Task<IReadOnlyList<Finding>> UntilSettledAsync(
        IdleMonitorRegistry idleMonitors,
        List<string> users,
        CancellationToken cancel
    )
    {
        var clearSinceMs = _clock.NowMs;
        while (true)
        {
            var hosts = idleMonitors.Hosts(_settleMs);
            if (Obstacle(hosts, Expected, users) is { } obstacle)
            {
                clearSinceMs = _clock.NowMs;
                TellOrTimeOut(obstacle);
            }
            else if (_clock.NowMs - clearSinceMs >= _settleMs)
            {
                RequireMitigations(hosts);
                var busiest = hosts.MaxBy(host => host.CpuPercent);
                if (busiest is null || busiest.CpuPercent <= 100 * scenario.Experiment.IdleCpu)
                    return [];
                if (_clock.NowMs >= LimitMs)
                    return [NotSettled(busiest)];
                Tell("the hosts are still busy");
            }
            else
            {
                Show($"the hosts must stay quiet for {Elapsed.Spell(_settleMs)}");
            }

            await Task.Delay(Tick, context.Time, cancel);
        }
    }

    /// <summary>
    /// Checks the mitigations. Call it only once the hosts have settled, since a hook may have begun a restart and not
    /// waited for it.
    /// </summary>
    private void RequireMitigations(IReadOnlyList<IdleMonitorRegistry.Host> hosts)
    {
        var finding = MitigationLabel.Of(scenario.Mitigations, hosts.Select(host => (host.Name, host.Facts)));
        if (finding is { Severity: Severity.Error })
            throw new RunFailedException($"{finding.Message} {finding.Remedy}");
    }

    private Finding NotSettled(IdleMonitorRegistry.Host host) =>
        Finding.Warning(
            "not-settled",
            $"{host.Name} still used {host.CpuPercent:0}% of its CPU when the run began, "
                + $"after {Say.Time(_clock.NowMs)} of waiting.",
            "Find what keeps it busy, or raise experiment.ready_timeout or experiment.idle_cpu."
        );

    /// <summary>Waits until the target answers, since a hook may have restarted the host.</summary>
    private async Task UntilReachableAsync(ILauncher launcher, CancellationToken cancel)
    {
        while (true)
        {
            try
            {
                await launcher.PrepareAsync(cancel);
                return;
            }
            catch (RunFailedException error) when (error.MayPass)
            {
                TellOrTimeOut(error.Message);
                await Task.Delay(RetryTargetEvery, context.Time, cancel);
            }
        }
    }

    private void TellOrTimeOut(string obstacle)
    {
        if (_clock.NowMs >= LimitMs)
        {
            throw new RunFailedException(
                $"The hosts were not ready within {Say.Time(LimitMs)} (experiment.ready_timeout): "
                    + $"{obstacle.TrimEnd('.')}."
            );
        }

        Tell(obstacle);
    }

    /// <summary>Shows the obstacle on the live page, and in the terminal too once the wait has grown long.</summary>
    private void Tell(string obstacle)
    {
        Show(obstacle);
        if (obstacle == _said || _clock.NowMs <= SilentForMs)
            return;

        _said = obstacle;
        new Progress(context.Say).Tell($"  waiting: {obstacle}");
    }

    private void Show(string obstacle)
    {
        if (obstacle != _shown)
            context.ShowWait?.Invoke($"Waiting: {obstacle}");
        _shown = obstacle;
    }
}
