using Harness.Analysis.Results;
using Harness.Analysis.Runs;

namespace Harness.Analysis.Findings;

internal static class CutShort
{
    public static Finding? Check(RunResult result) =>
        result.Run.Timeline switch
        {
            { End: RunEnd.Interrupted } timeline => Finding.Warning(
                "interrupted",
                $"The run was interrupted after {Say.Time(timeline.MeasuredUntilMs)}. "
                    + "Its figures cover only that time.",
                "Run it to its end before you rely on it."
            ) with
            {
                Doubt = "a run was interrupted",
            },
            { End: RunEnd.Unfinished } timeline => Finding.Warning(
                "unfinished",
                "The run has no end: it is still going, or its controller was killed. "
                    + $"Its figures cover the first {Say.Time(timeline.EndMs)}.",
                "If the controller is gone, see that no session is left on the hosts, and run again."
            ) with
            {
                Doubt = "a run has no end",
            },
            _ => null,
        };
}
