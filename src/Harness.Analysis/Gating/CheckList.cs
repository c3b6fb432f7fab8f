using Harness.Analysis.Comparisons;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;

namespace Harness.Analysis.Gating;

public enum CheckResult
{
    Passed,

    /// <summary>It makes the command's exit code other than 0.</summary>
    Failed,
    NotJudged,
}

/// <summary>One gate or verdict.</summary>
/// <param name="Group">The run, the configuration or the series that it is of.</param>
public sealed record Check(string Group, string Name, CheckResult Result, string Message);

/// <summary>A command's gates and verdicts, for a pipeline.</summary>
public sealed record CheckList(string Name, string Answer, bool Simulated, IReadOnlyList<Check> Checks)
{
    public static CheckList Of(RunResult result) =>
        new(
            result.Name,
            $"{result.GateVerdict} {result.Answer}".Trim(),
            result.Simulated,
            [.. OfRun(result.Name, result)]
        );

    /// <param name="judged">The checks of <c>--fail-on</c>. Every other verdict is listed, and fails nothing.</param>
    /// <param name="withGates">Whether the gates of each run count too, as in an experiment.</param>
    public static CheckList Of(Comparison comparison, IReadOnlyList<Check> judged, bool withGates)
    {
        var errors = comparison
            .Findings.Where(finding => finding.Severity == Severity.Error)
            .Select(finding => new Check(comparison.Name, finding.Id, CheckResult.Failed, finding.Message));
        var gates =
            from configuration in withGates ? comparison.Study.Configurations : []
            from run in configuration.Valid
            where run.Result is not null
            from check in OfRun(run.Name, run.Result!)
            select check;
        var told = comparison
            .Comparisons.Select(figure => Regressions.ForInformation(figure, comparison.Reference))
            .ExceptBy(judged.Select(check => (check.Group, check.Name)), check => (check.Group, check.Name));
        var answer = string.Join(' ', comparison.Configurations.Select(each => each.Answer));
        return new CheckList(comparison.Name, answer, comparison.Simulated, [.. errors, .. gates, .. judged, .. told]);
    }

    /// <summary>For a command that ended without a result.</summary>
    public static CheckList OfFailure(string name, string why) =>
        new(name, why, Simulated: false, [new Check(name, "completed", CheckResult.Failed, why)]);

    /// <summary>Such as "FAILED 1 of 4 checks: logon."</summary>
    public static string Verdict(IReadOnlyList<Check> checks)
    {
        var failed = checks.Where(check => check.Result == CheckResult.Failed).Select(check => check.Name).ToList();
        var judged = checks.Count(check => check.Result != CheckResult.NotJudged);
        var rest =
            judged < checks.Count ? $" {Say.Count(checks.Count - judged, "more figure")} could not be judged." : "";
        return failed.Count == 0
            ? $"PASSED {Say.Count(judged, "check")}.{rest}"
            : $"FAILED {failed.Count} of {Say.Count(judged, "check")}: {Say.List(failed.Distinct(), most: 8)}.{rest}";
    }

    /// <summary>A pipeline must not pass because there was nothing to look at.</summary>
    internal static Check? NothingJudged(string group, IEnumerable<Check> checks, string remedy)
    {
        if (checks.Any(check => check.Result != CheckResult.NotJudged))
            return null;
        return new Check(group, "something to judge", CheckResult.Failed, $"No figure could be judged. {remedy}");
    }

    private static IEnumerable<Check> OfRun(string name, RunResult result)
    {
        yield return new Check(name, "valid", PassedIf(result.Valid), result.Answer);
        foreach (var gate in result.Gates)
            yield return new Check(name, gate.Name, PassedIf(gate.Passed), gate.Describe());
    }

    private static CheckResult PassedIf(bool passed) => passed ? CheckResult.Passed : CheckResult.Failed;
}
