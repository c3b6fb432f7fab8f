using System.Collections.Concurrent;
using Harness.Analysis;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Protocol;

namespace Harness.Control.Running;

/// <summary>An account that still has a session would only reconnect to it, and its agent would never check in.</summary>
internal static class Leftovers
{
    private const int AtOnce = 3;

    /// <summary>Before a run, once the rig is listening.</summary>
    public static async Task ClearAsync(Scenario scenario, Rig rig, IReadOnlyList<Account> accounts, RunContext context)
    {
        if (scenario.Target.FindLeftovers != false)
            await RequireNoneAsync(rig.Launcher, accounts, context.Interruption.Stop);
    }

    /// <summary>The first account goes alone, and any rejection ends it all, so a wrong password is tried once.</summary>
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
        return left.IsEmpty
            ? $"{first.Offer}; none of {Say.Count(accounts.Count, "account")} has a session"
            : throw new RunFailedException(
                $"The broker still has a session of {Say.List(accounts.Intersect(left).Select(account => $"{account}"), most: 10)}. Log those off first."
            );
    }
}
