using Harness.Analysis.Findings;
using Harness.Analysis.Saturation;

namespace Harness.Analysis.Results;

/// <summary>A run's result in one sentence, the same wherever it is shown.</summary>
internal static class Answers
{
    public static string For(RunResult result) =>
        (result.Simulated ? "Simulated: " : "")
        + result.Capacity switch
        {
            _ when result.Findings.FirstOrDefault(finding => finding.Severity == Severity.Error) is { } error =>
                $"This run gives no capacity. {error.Message}",
            { Sessions: null } => "This run measured too little to give a capacity.",
            { Reached: false } capacity => $"The capacity is {Say.Sessions(capacity)}: no limit was met at that load.",
            var capacity => $"The capacity is {Say.Sessions(capacity)}: beyond that, {Why(capacity.Limit, result)}.",
        };

    private static string Why(Limit? limit, RunResult result) =>
        limit switch
        {
            Limit.Silence => "over 5% of the sessions stop making progress",
            Limit.Logon => "logons slow down and over 5% of them fail",
            Limit.Failures => "over 5% of the workload's steps fail",
            _ =>
                $"most responses take over {Say.Time(result.ThresholdMs)}, against {Say.Time(result.BaselineMs)} on the unloaded host",
        };
}
