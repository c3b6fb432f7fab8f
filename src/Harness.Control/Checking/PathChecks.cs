using System.Net;
using System.Net.Sockets;
using Harness.Analysis;
using Harness.Control.Inputs;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Checking;

/// <summary>Walks the path to one target, in the order in which a run does.</summary>
/// <remarks>Each check returns what it found, or null when it does not apply, and throws when it fails.</remarks>
internal static class PathChecks
{
    private static readonly TimeSpan PingLimit = TimeSpan.FromSeconds(10);

    /// <param name="logOn">Also asks the broker, and ends with a real session on each host.</param>
    public static async Task<List<CheckResult>> RunAsync(
        Scenario scenario,
        bool logOn,
        bool logOffLeftovers,
        Interruption interruption
    )
    {
        await using var infrastructure = new RunInfrastructure(scenario);
        var results = new List<CheckResult>();
        var cancel = interruption.Stop;

        bool HaveAllPassed() => results.TrueForAll(result => result.Passed);

        async Task AddAsync(string name, Func<Task<string?>> check)
        {
            var result = await Preflight.TryAsync(name, check);
            if (result.Detail is not null)
                results.Add(result);
        }

        await AddAsync("workload", () => Task.FromResult<string?>(CheckWorkload(scenario)));
        await AddAsync("accounts", () => Task.FromResult<string?>(CheckAccounts(scenario)));
        await AddAsync("dns", () => CheckDnsAsync(scenario, cancel));
        await AddAsync("target", () => CheckTargetAsync(scenario, infrastructure, cancel));
        await AddAsync("controller", () => CheckControllerAsync(infrastructure, cancel));
        if (!logOn || !HaveAllPassed())
            return results;

        var accounts = Accounts.Load(scenario);
        var leftovers = new HostLeftovers(scenario, accounts, logOffLeftovers, TimeProvider.System);
        await AddAsync("leftovers", () => ClearHostsAsync(leftovers, infrastructure, cancel));
        if (!HaveAllPassed())
            return results;

        var toAsk = scenario.Target.FindLeftovers == false ? [accounts[0]] : accounts;
        await AddAsync("broker", () => Leftovers.RequireNoneAsync(infrastructure.Launcher, toAsk, cancel));
        if (!HaveAllPassed())
            return results;

        var pass = new LogonPass(scenario, infrastructure, leftovers.Hosts.Count, interruption);
        results.AddRange(await LogonChecks.RunAsync(scenario, pass));
        return results;
    }

    private static string CheckWorkload(Scenario scenario)
    {
        // This throws when a data file or a secret cannot be read.
        InputAllocator.Of(scenario);
        return WorkloadMix.Require(scenario);
    }

    private static string CheckAccounts(Scenario scenario)
    {
        var accounts = Accounts.Load(scenario);
        return accounts.Count > 1 ? $"{accounts[0]} to {accounts[^1]}" : $"{accounts[0]}";
    }

    private static async Task<string?> CheckDnsAsync(Scenario scenario, CancellationToken cancel)
    {
        // Behind a gateway, it is the gateway that resolves the target's name.
        var address = scenario.Target.Gateway is null ? scenario.Target.Endpoint() : null;
        if (address?.HostNameType != UriHostNameType.Dns)
            return null;

        try
        {
            var found = await Dns.GetHostAddressesAsync(address.IdnHost, cancel);
            return $"{address.Host} is {string.Join<IPAddress>(", ", found)}";
        }
        catch (SocketException error)
        {
            throw new RunFailedException(
                $"{address.Host} has no address ({error.Message.TrimEnd('.')}). "
                    + "Check its spelling in target.address, and this machine's DNS."
            );
        }
    }

    private static async Task<string?> CheckTargetAsync(
        Scenario scenario,
        RunInfrastructure infrastructure,
        CancellationToken cancel
    )
    {
        var client = await infrastructure.PrepareAsync(cancel);
        return scenario.Target.Address is { } address ? $"{client}, for {address}" : client;
    }

    /// <summary>Starts the agents' endpoint, and calls it at the address that agents will use.</summary>
    private static async Task<string?> CheckControllerAsync(RunInfrastructure infrastructure, CancellationToken cancel)
    {
        await infrastructure.ListenAsync();
        try
        {
            using var client = infrastructure.Identity.SettingsFor(infrastructure.Url).CreateClient(PingLimit);
            var response = await client.GetAsync(Wire.PingRoute, cancel);
            response.EnsureSuccessStatusCode();
        }
        catch (Exception error) when (error is HttpRequestException || IsTimeout(error, cancel))
        {
            var cause = error.GetBaseException().Message.TrimEnd('.');
            throw new RunFailedException(
                $"{infrastructure.Url} does not lead to this controller ({cause}), so agents could not reach it. "
                    + "Check the name and the port in controller.url."
            );
        }

        var answers = $"answers at {infrastructure.Url}";
        return infrastructure.SharedSettings is { } file
            ? $"{answers}; the agent on each session host needs {file}"
            : answers;
    }

    private static bool IsTimeout(Exception error, CancellationToken cancel) =>
        error is OperationCanceledException && !cancel.IsCancellationRequested;

    /// <returns>Null when no monitor reports.</returns>
    private static async Task<string?> ClearHostsAsync(
        HostLeftovers leftovers,
        RunInfrastructure infrastructure,
        CancellationToken cancel
    )
    {
        await leftovers.ClearAsync(infrastructure.Server, cancel);
        if (leftovers.Remarks.Count > 0)
            return string.Join("; ", leftovers.Remarks);

        var hosts = Say.List(leftovers.Hosts.Select(host => host.Name), most: 5);
        return leftovers.Hosts.Count > 0 ? $"no test account has a session on {hosts}" : null;
    }
}
