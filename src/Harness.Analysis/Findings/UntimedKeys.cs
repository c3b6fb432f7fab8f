using Harness.Analysis.Results;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

/// <summary>The scenario asked for the time from a key to its frame, and no client could measure it.</summary>
internal static class UntimedKeys
{
    public static Finding? Check(RunResult result)
    {
        var wasAskedFor = result.Run.Setup.Settings.ContainsKey("target.key_to_frame.sessions");
        if (!wasAskedFor || !result.Valid || result.Responses == 0)
            return null;
        if (result.Run.Steps.Any(step => step is { Kind: EventKind.ClientTimer, Outcome: Outcome.Ok }))
            return null;

        return Finding.Warning(
            "no-key-to-frame",
            "No screen update came back after a key press, so the run does not show what users would see.",
            "The agent shows a small marker in the top left corner of the screen. "
                + "See that nothing covers it, and that no program takes F22 to F24."
        );
    }
}
