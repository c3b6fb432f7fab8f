using Harness.Analysis.Gating;
using Harness.Protocol;

namespace Harness.Cli.Terminal;

internal static class CheckSummary
{
    /// <summary>Ends a reply with what <c>--fail-on</c> found, and sets its exit code.</summary>
    public static Reply With(this Reply reply, IReadOnlyList<Check> checks)
    {
        var notPassed = checks.Where(check => check.Result != CheckResult.Passed).OrderBy(check => check.Result);
        var lines = notPassed.Select(Line);
        var hasFailed = checks.Any(check => check.Result == CheckResult.Failed);
        return reply with
        {
            Lines = [.. reply.Lines, "", .. lines, CheckList.Verdict(checks)],
            ExitCode = hasFailed && reply.ExitCode == ExitCodes.Done ? ExitCodes.GateFailed : reply.ExitCode,
        };
    }

    private static string Line(Check check)
    {
        var verdict = check.Result == CheckResult.Failed ? "FAILED" : "not judged";
        return $"  {verdict} {check.Group}: {check.Message}";
    }
}
