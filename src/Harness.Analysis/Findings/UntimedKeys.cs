using Harness.Analysis.Results;
using Harness.Protocol.Messages;

namespace Harness.Analysis.Findings;

internal static class UntimedKeys
{
    public static Finding? Check(RunResult result) =>
        result is { Valid: true, Responses: > 0 }
        && result.Run.Setup.Settings.ContainsKey("target.key_to_frame.sessions")
        && !result.Run.Steps.Any(step => step is { Kind: EventKind.ClientTimer, Outcome: Outcome.Ok })
            ? Finding.Warning(
                "no-key-to-frame",
                "No frame answered a key, so the run does not show what users would see.",
                "The agent shows a small marker in the top left corner of the screen. See that nothing covers it, and that no program takes F22 to F24."
            )
            : null;
}
