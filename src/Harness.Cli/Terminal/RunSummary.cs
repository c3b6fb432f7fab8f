using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Protocol;

namespace Harness.Cli.Terminal;

internal static class RunSummary
{
    public static Reply Of(RunResult result, params string[] more) =>
        new(result, [.. Lines(result), .. more], ExitCode(result)) { Warnings = result.Findings.Select(Describe) };

    public static string Describe(Finding finding) =>
        $"{Say.Word(finding.Severity)} {finding.Id}: {finding.Message} {finding.Remedy}";

    public static string Describe(GateResult gate) =>
        $"{gate.Name} {gate.Spell(gate.Limit)}: {(gate.Passed ? "passed" : "FAILED")} with {gate.Spell(gate.Value)}";

    public static string Row(string label, string text) => $"  {label, -13}{text}";

    private static int ExitCode(RunResult result) =>
        !result.Valid ? ExitCodes.RunFailed
        : result.Gates.All(gate => gate.Passed) ? ExitCodes.Done
        : ExitCodes.GateFailed;

    private static IEnumerable<string> Lines(RunResult result)
    {
        // Why a run is invalid is said once, by its finding.
        yield return result.Valid ? result.Answer : "This run is invalid and gives no capacity.";
        if (!result.Valid)
            yield break;
        yield return "";
        yield return Row("capacity", $"{Say.Sessions(result.Capacity)} ({Say.Basis(result.Capacity)})");
        yield return Row("VSImax-style", Say.Sessions(result.Vsimax));
        yield return Row("onset", Say.Sessions(result.Onset));
        yield return Row(
            "baseline",
            $"{Say.Time(result.BaselineMs)} (threshold {Say.Time(result.ThresholdMs)}, {Say.Count(result.Responses, "response")})"
        );
        if (result.Logons?.TotalMs is { } logon)
            yield return Row("logon", $"{Say.Time(logon.Median)} median, {Say.Time(logon.P95)} at the 95th percentile");
        if (result.Logons?.Phases is [_, ..] phases)
            yield return Row("its phases", ImportView.Phases(phases));
        if (result.Sessions is { Launched: not null } count)
        {
            yield return Row(
                "sessions",
                $"{count.Launched} launched, {count.Started} started, {count.Failed} failed, {count.Stuck} stuck, {count.LoggedOff} logged off"
            );
        }

        if (result.PerUser is { } user)
            yield return Row("each user", user.Brief);
        foreach (var gate in result.Gates)
            yield return Row("gate", Describe(gate));
    }
}
