using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Checking;

/// <summary>What <c>warm-up</c> prints.</summary>
public sealed record WarmUpResult(int Accounts, int Warmed, IReadOnlyList<string> Problems);

/// <summary>Logs each account on and off once, so that no measured logon has to create a profile.</summary>
public static class ProfileWarmUp
{
    public static Task<WarmUpResult> RunAsync(Plan plan, int atOnce, Action<string> say, Interruption interruption) =>
        RunAsync(plan, atOnce, logOffLeftovers: false, say, interruption);

    public static async Task<WarmUpResult> RunAsync(
        Plan plan,
        int atOnce,
        bool logOffLeftovers,
        Action<string> say,
        Interruption interruption
    )
    {
        var scenario = plan.Variants.MaxBy(variant => variant.Scenario.Ramp.Sessions)!.Scenario;
        if (scenario.IsSimulated)
            throw new BadInputException("A simulated host has no profiles to warm up.");

        await using var infrastructure = new RunInfrastructure(scenario);
        await infrastructure.PrepareAsync(interruption.Stop);
        await infrastructure.ListenAsync();

        var leftovers = new HostLeftovers(scenario, Accounts.Load(scenario), logOffLeftovers, TimeProvider.System);
        await Leftovers.ClearAsync(scenario, infrastructure, leftovers, say, interruption.Stop);

        var pass = new LogonPass(scenario, infrastructure, leftovers.Hosts.Count, interruption);
        var run = await pass.OfEachAccountAsync(atOnce, say);

        var failed = run.Sessions.Where(session => session.End != SessionEnd.LoggedOff).ToList();
        List<string> problems =
        [
            .. failed.Select(session => KeptScreenshots.CopyHere($"{session.User}: {session.Detail}", pass.Folder)),
            .. run.Notes.Select(note => note.Message),
        ];
        return new WarmUpResult(scenario.Ramp.Sessions, Warmed: run.Sessions.Count - failed.Count, problems);
    }
}
