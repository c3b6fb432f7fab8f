using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Holds;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Protocol;

namespace Harness.Cli.Terminal;

internal static class RunSummary
{
    public static Reply Of(RunResult result, params string[] more) =>
        new(result, [.. Lines(result), .. more], ExitCode(result)) { Warnings = result.Findings.Select(Describe) };

    public static string Describe(Finding finding) =>
        $"{Say.Word(finding.Severity)} {finding.Id}: {finding.Message} {finding.Remedy}";

    public static string Row(string label, string text) => $"  {label, -13}{text}";

    private static int ExitCode(RunResult result) =>
        result switch
        {
            { Valid: false } => ExitCodes.RunFailed,
            { Passed: false } => ExitCodes.GateFailed,
            _ => ExitCodes.Done,
        };

    private static IEnumerable<string> Lines(RunResult result)
    {
        // Why a run is invalid is said once, by its finding.
        if (!result.Valid)
        {
            var missing = result.Test is TestKind.Ramp or TestKind.Dwell ? "capacity" : "result";
            return [$"This run is invalid and gives no {missing}.", .. Dwell(result)];
        }

        string[] verdict = result.GateVerdict is { } gates ? [gates] : [];
        return
        [
            .. verdict,
            result.Answer,
            "",
            .. result.Gates.OrderBy(gate => gate.Passed).Select(gate => Row("gate", gate.Describe())),
            .. Capacities(result),
            .. Dwell(result),
            .. result.Hold is { } hold ? Hold(hold, result.Test) : [],
            .. Figures(result),
        ];
    }

    private static IEnumerable<string> Capacities(RunResult result)
    {
        if (result.Test is TestKind.Ramp or TestKind.Dwell)
            yield return Row("capacity", $"{Say.Sessions(result.Capacity)} ({Say.Basis(result.Capacity)})");
        if (result.Bottleneck is { } bottleneck)
            yield return Row("bottleneck", $"{bottleneck.Resource} ({bottleneck.Evidence})");
        if (result.Test != TestKind.Ramp)
            yield break;
        yield return Row("VSImax-style", Say.Sessions(result.Vsimax));
        yield return Row("onset", Say.Sessions(result.Onset));
    }

    private static IEnumerable<string> Dwell(RunResult result)
    {
        if (result.Dwell is not { } dwell)
            yield break;
        yield return Row(
            "dwell",
            $"{Say.Count(dwell.LoggedOn, "session")} logged on, for a guess of {Say.Load(dwell.Guess)}"
        );
        if (dwell is not { CountFromMs: { } fromMs, CountToMs: { } toMs })
            yield break;

        var period = $"{Elapsed.Spell(fromMs)} to {Elapsed.Spell(toMs)}";
        var slow = $"{HoldWords.Share(dwell.SlowShare)} of {Say.Count(dwell.Responses, "response")} slow";
        yield return Row("counted", $"{period} into the run; {slow}");

        var quarters = string.Join(", ", dwell.BlockMeans.Select(mean => $"{mean:0.0}"));
        yield return Row("load", $"{quarters} in the four quarters of the count");
    }

    private static IEnumerable<string> Hold(HoldFigures hold, TestKind test)
    {
        if (test != TestKind.Steady)
        {
            if (hold.Held is not null)
                yield return Row("hold", $"{Say.Count(hold.Sessions, "session")}, {HoldWords.Verdict(hold)}");
            yield break;
        }

        string Course(Func<HoldWindow, double?> read, Func<double?, string> spell)
        {
            var first = spell(read(hold.Windows[0]));
            var last = spell(read(hold.Windows[^1]));
            var highest = spell(hold.Windows.Max(read));
            return $"{first} at first, {last} at the end, {highest} at the highest";
        }

        yield return Row("windows", $"{hold.Windows.Count} of {Elapsed.Spell(hold.Windows[0].ToMs)}");
        yield return Row("response", Course(window => window.MedianMs, Say.Time));
        yield return Row("slow share", Course(window => window.SlowShare, HoldWords.Share));
        if (hold.Windows.Any(window => window.MemoryPercent is not null))
            yield return Row("memory", Course(window => window.MemoryPercent, Say.Percent));
        if (hold.Windows.Any(window => window.PhysicalMemoryPercent is not null))
            yield return Row("host memory", Course(window => window.PhysicalMemoryPercent, Say.Percent));
        yield return Row("failed steps", Course(window => window.FailedSteps, Say.Number));
    }

    private static IEnumerable<string> Figures(RunResult result)
    {
        var threshold = Say.Time(result.ThresholdMs);
        var responses = Say.Count(result.Responses, "response");
        yield return Row("baseline", $"{Say.Time(result.BaselineMs)} (threshold {threshold}, {responses})");

        if (result.Logons?.TotalMs is { } logon)
            yield return Row("logon", $"{Say.Time(logon.Median)} median, {Say.Time(logon.P95)} at the 95th percentile");
        if (result.Logons?.Phases is [_, ..] phases)
            yield return Row("mean phases", ImportView.Phases(phases));
        if (result.Sessions is { Launched: not null } count)
        {
            yield return Row(
                "sessions",
                $"{count.Launched} launched, {count.Started} started, "
                    + $"{count.Failed} failed, {count.Stuck} stuck, {count.LoggedOff} logged off"
            );
        }

        if (result.PerUser is { } user)
            yield return Row("each user", user.Brief);
    }
}
