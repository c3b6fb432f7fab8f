using System.Collections.Concurrent;
using Harness.Analysis;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>
/// Makes sure that no test account has a session left. A logon would only reconnect to it, and would start no new
/// agent.
/// </summary>
internal static class Leftovers
{
    private const int AtOnce = 3;

    /// <summary>Call it before a run, once the infrastructure is listening.</summary>
    /// <returns>The session hosts whose monitors reported.</returns>
    public static async Task<IReadOnlyList<MonitoredHost>> ClearAsync(
        Scenario scenario,
        RunInfrastructure infrastructure,
        IReadOnlyList<Account> accounts,
        RunContext context
    )
    {
        var onHosts = new HostLeftovers(scenario, accounts, context.LogOffLeftovers, context.Time);
        await ClearAsync(scenario, infrastructure, onHosts, context.Say, context.Interruption.Stop);
        return onHosts.Hosts;
    }

    public static async Task ClearAsync(
        Scenario scenario,
        RunInfrastructure infrastructure,
        HostLeftovers onHosts,
        Action<string> say,
        CancellationToken cancel
    )
    {
        await onHosts.ClearAsync(infrastructure.Server, cancel);
        foreach (var remark in onHosts.Remarks)
            say($"Leftover sessions: {remark}.");
        if (scenario.Target.FindLeftovers != false)
            await RequireNoneAsync(infrastructure.Launcher, onHosts.Accounts, cancel);
    }

    /// <summary>
    /// Asks the broker. The first account goes alone, and any rejection ends it all, so a wrong password is tried once.
    /// </summary>
    /// <returns>What the broker offers the first account; null where there is none to ask.</returns>
    public static async Task<string?> RequireNoneAsync(
        ILauncher launcher,
        IReadOnlyList<Account> accounts,
        CancellationToken cancel
    )
    {
        if (await launcher.EnquireAsync(accounts[0], cancel) is not { } first)
            return null;

        var left = new ConcurrentQueue<Account>(first.HasSession ? [accounts[0]] : []);
        await Parallel.ForEachAsync(
            accounts.Skip(1),
            new ParallelOptions { MaxDegreeOfParallelism = AtOnce, CancellationToken = cancel },
            async (account, _) =>
            {
                if (await launcher.EnquireAsync(account, cancel) is { HasSession: true })
                    left.Enqueue(account);
            }
        );
        if (left.IsEmpty)
            return $"{first.Offer}; none of {Say.Count(accounts.Count, "account")} has a session";

        var names = Say.List(accounts.Intersect(left).Select(account => $"{account}"), most: 10);
        throw new RunFailedException(
            $"The broker still has a session of {names}. "
                + "Log those off first, and give the broker a minute to see it; "
                + "--log-off-leftovers does that on hosts with a monitor."
        );
    }
}
