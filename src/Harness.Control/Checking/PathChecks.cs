using System.Net;
using System.Net.Sockets;
using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Control.Explaining;
using Harness.Control.Inputs;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Checking;

/// <summary>Walks the path to one target, in the order in which a run does.</summary>
internal static class PathChecks
{
    /// <summary>Kerberos refuses logons from here on.</summary>
    private const double MostClockOffsetMs = 300_000;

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
        async Task Add(string name, Func<Task<string?>> check)
        {
            if (await Preflight.TryAsync(name, check) is { Detail: not null } result)
                results.Add(result);
        }

        await Add("workload", () =>
        {
            InputAllocator.Of(scenario);
            return Task.FromResult<string?>(WorkloadMix.Require(scenario));
        });
        await Add("accounts", () =>
            Task.FromResult<string?>(
                Accounts.Load(scenario) is var all && all.Count > 1 ? $"{all[0]} to {all[^1]}" : $"{all[0]}"
            )
        );
        await Add("dns", () =>
            ResolveAsync(scenario.Target.Gateway is null ? scenario.Target.Endpoint() : null, cancel)
        );
        await Add("target", async () =>
            await infrastructure.PrepareAsync(cancel)
            + (scenario.Target.Address is { } address ? $", for {address}" : "")
        );
        await Add("controller", () => ListenAndCallAsync(infrastructure, cancel));
        if (!logOn || !results.TrueForAll(result => result.Passed))
            return results;

        var accounts = Accounts.Load(scenario);
        var leftovers = new HostLeftovers(scenario, accounts, logOffLeftovers, TimeProvider.System);
        await Add("leftovers", () => ClearHostsAsync(leftovers, infrastructure, cancel));
        if (results.TrueForAll(result => result.Passed))
        {
            var toAsk = scenario.Target.FindLeftovers == false ? [accounts[0]] : accounts;
            await Add("broker", () => Leftovers.RequireNoneAsync(infrastructure.Launcher, toAsk, cancel));
        }
        if (results.TrueForAll(result => result.Passed))
            results.AddRange(
                await OfLogonsAsync(
                    scenario,
                    new LogonPass(scenario, infrastructure, leftovers.Hosts.Count, interruption)
                )
            );
        return results;
    }

    internal static IEnumerable<CheckResult> OfSessions(Run run, int ramp)
    {
        static CheckResult Result(string name, bool passed, string detail) =>
            new(name, passed, detail, passed ? ExitCodes.Done : ExitCodes.RunFailed);
        foreach (var session in run.Sessions)
        {
            yield return session.End == SessionEnd.LoggedOff
                ? Result(
                    "session",
                    true,
                    $"{session.User} logged on to {session.Host} in {Say.Time(session.LogonMs)}, and off"
                )
                : Result(
                    "session",
                    false,
                    $"That of {session.User} failed: {StopRules.CauseOf(session).Text}. {StopRules.FirstSessionFailed(session).Remedy}"
                );
        }
        foreach (var note in run.Notes)
            yield return Result("session", false, $"{note.Message} {note.Remedy}");

        var hosts = run.Machines.Where(machine => machine.Role == MachineRole.SessionHost).ToList();
        if (
            hosts.ExceptBy(run.Sessions.Select(session => session.Host), host => host.Name).ToList()
                is [_, ..] unvisited
            && run.Sessions.All(session => session.End == SessionEnd.LoggedOff)
        )
        {
            yield return Result(
                "session",
                true,
                $"none went to {string.Join(", ", unvisited.Select(host => host.Name))}, whose monitor reports; see that the broker uses it"
            );
        }

        // Where a logon has worked, these settings are not in its way.
        var workingHosts = run.Sessions.Select(session => session.Host).ToHashSet();
        foreach (var host in hosts.Where(host => !workingHosts.Contains(host.Name)))
        {
            if (host.Facts.GetValueOrDefault(Facts.LegalNotice) == Facts.On)
                yield return Result(
                    "logon",
                    false,
                    $"{host.Name} shows a legal notice, which waits for a click. {CauseRemedies.LegalNotice}"
                );
            if (host.Facts.GetValueOrDefault(Facts.PasswordPrompt) == Facts.On)
                yield return Result(
                    "logon",
                    false,
                    $"{host.Name} asks for the password again at each logon. {CauseRemedies.PasswordPrompt}"
                );
        }

        if (hosts.Find(host => host.Facts.GetValueOrDefault(Facts.Priority) is "BelowNormal" or "Idle") is { } humble)
        {
            yield return Result(
                "priority",
                false,
                $"The agent on {humble.Name} runs below normal priority, which inflates its timers. Give its logon task priority 4."
            );
        }

        if (
            hosts.MaxBy(host => Math.Abs(host.ClockOffsetMs)) is { } worst
            && Math.Abs(worst.ClockOffsetMs) is var offset
        )
        {
            yield return Result(
                "clock",
                offset < MostClockOffsetMs,
                $"{worst.Name} is {Say.Time(offset)} from the controller's{(offset < MostClockOffsetMs ? "" : ", which breaks Kerberos and imports. Set both from one time source.")}"
            );
        }

        if (
            hosts.Count > 0
            && hosts.ConvertAll(host =>
                int.TryParse(host.Facts.GetValueOrDefault(Facts.SessionLimit)?.Split(' ')[0], out var limit)
                    ? limit
                    : (long?)null
            )
                is var limits
            && !limits.Contains(null)
        )
        {
            var isAssumed = hosts.Exists(host =>
                host.Facts[Facts.SessionLimit].Contains("default", StringComparison.Ordinal)
            );
            yield return Result(
                "limit",
                limits.Sum() >= ramp || isAssumed,
                $"the hosts that report take {Say.Count(limits.Sum()!.Value, "session")}{(isAssumed ? " unless a Citrix policy says otherwise" : "")}"
                    + (
                        limits.Sum() >= ramp
                            ? ""
                            : $", and the ramp has {ramp}. Raise that limit, or the run ends at it with no capacity."
                    )
            );
        }
    }

    /// <returns>Null when no monitor reports.</returns>
    private static async Task<string?> ClearHostsAsync(
        HostLeftovers leftovers,
        RunInfrastructure infrastructure,
        CancellationToken cancel
    )
    {
        await leftovers.ClearAsync(infrastructure.Server, cancel);
        if (leftovers.News.Count > 0)
            return string.Join("; ", leftovers.News);
        var hosts = Say.List(leftovers.Hosts.Select(host => host.Name), most: 5);
        return leftovers.Hosts.Count > 0 ? $"no test account has a session on {hosts}" : null;
    }

    private static async Task<List<CheckResult>> OfLogonsAsync(Scenario scenario, LogonPass pass)
    {
        var run = await pass.OnEachHostAsync();
        var probed = pass
            .Sessions.Where(session => session.State.ReadyMs is not null)
            .DistinctBy(session => session.State.Host);
        List<CheckResult> results = [.. OfSessions(run, scenario.Ramp.Sessions), .. probed.Select(OfProbe)];
        return results.ConvertAll(result =>
            result with
            {
                Detail = KeptScreenshots.CopyHere(result.Detail, pass.Folder),
            }
        );
    }

    private static CheckResult OfProbe(LiveSession session)
    {
        var host = session.State.Host;
        if (session.Baseline.All is [{ Outcome: Outcome.Ok } probe, ..])
            return new("probe", true, $"a first response of {Say.Time(probe.Value)} on {host}", ExitCodes.Done);
        var failure = session.Baseline.Failure(planned: 1, host);
        var detail = failure is null
            ? $"The session on {host} did not finish a probe."
            : $"{failure.Message} {failure.Remedy}";
        return new("probe", false, detail, ExitCodes.RunFailed);
    }

    private static async Task<string?> ResolveAsync(Uri? address, CancellationToken cancel)
    {
        try
        {
            return address?.HostNameType == UriHostNameType.Dns
                ? $"{address.Host} is {string.Join(", ", (await Dns.GetHostAddressesAsync(address.IdnHost, cancel)).Select(each => $"{each}"))}"
                : null;
        }
        catch (SocketException error)
        {
            throw new RunFailedException(
                $"{address!.Host} has no address ({error.Message.TrimEnd('.')}). Check its spelling in target.address, and this machine's DNS."
            );
        }
    }

    private static async Task<string?> ListenAndCallAsync(RunInfrastructure infrastructure, CancellationToken cancel)
    {
        await infrastructure.ListenAsync();
        try
        {
            using var client = infrastructure
                .Identity.SettingsFor(infrastructure.Url)
                .CreateClient(TimeSpan.FromSeconds(10));
            (await client.GetAsync(Wire.PingRoute, cancel)).EnsureSuccessStatusCode();
        }
        catch (Exception error)
            when (error is HttpRequestException
                || (error is OperationCanceledException && !cancel.IsCancellationRequested)
            )
        {
            throw new RunFailedException(
                $"{infrastructure.Url} does not lead to this controller ({error.GetBaseException().Message.TrimEnd('.')}), so agents could not reach it. Check the name and the port in controller.url."
            );
        }
        return $"answers at {infrastructure.Url}"
            + (infrastructure.SharedSettings is { } file ? $"; the agent on each session host needs {file}" : "");
    }
}
