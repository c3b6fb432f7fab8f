using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Checking;

/// <summary>What <c>warm-up</c> prints.</summary>
public sealed record WarmUpResult(int Accounts, int Warmed, IReadOnlyList<string> Problems);

public static class ProfileWarmUp
{
    public static async Task<WarmUpResult> RunAsync(
        Plan plan,
        int atOnce,
        Action<string> say,
        Interruption interruption
    )
    {
        var scenario = plan.Variants.MaxBy(variant => variant.Scenario.Ramp.Sessions)!.Scenario;
        if (scenario.IsSimulated)
            throw new BadInputException("A simulated host has no profiles to warm up.");
        await using var rig = new Rig(scenario);
        await rig.PrepareAsync(interruption.Stop);
        await rig.ListenAsync();
        var run = await LogonPass.OfEachAccountAsync(scenario, rig, atOnce, say, interruption);
        var failed = run.Sessions.Where(session => session.End != SessionEnd.LoggedOff).ToList();
        return new(
            scenario.Ramp.Sessions,
            run.Sessions.Count - failed.Count,
            [
                .. failed.Select(session =>
                    KeptScreenshots.CopyHere($"{session.User}: {session.Detail}", LogonPass.FolderIn(rig))
                ),
                .. run.Notes.Select(note => note.Message),
            ]
        );
    }
}
