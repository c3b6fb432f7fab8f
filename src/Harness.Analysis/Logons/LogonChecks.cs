using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>What a set of breakdowns lacks, and how to get it.</summary>
public static class LogonChecks
{
    private const string AuditProcessCreation =
        "auditpol /set /subcategory:{0cce922b-69ae-11d9-bed3-505054503030} /success:enable";

    private static readonly (string Phase, string Source)[] Expected =
    [
        (PhaseNames.Connection, Log(LogSource.SessionManager)),
        (PhaseNames.UserProfile, $"{Log(LogSource.UserProfile)}, together with the session manager's"),
        (PhaseNames.GroupPolicy, Log(LogSource.GroupPolicy)),
        (PhaseNames.PreShell, $"the Security log, after `{AuditProcessCreation}` (Process Creation)"),
        (PhaseNames.Shell, Log(LogSource.Shell)),
    ];

    /// <param name="sources">The logs of which any event was seen.</param>
    public static IEnumerable<Finding> Of(IReadOnlyList<Logon> logons, IReadOnlyCollection<LogSource> sources)
    {
        Finding?[] findings = [Unfinished(logons), MissingPhases(logons, sources), FailedPolicy(logons)];
        return findings.OfType<Finding>();
    }

    internal static IEnumerable<Finding> OfIncomplete(IReadOnlyList<LogonEvents> logons)
    {
        if (logons.Count == 0)
            yield break;

        var users = NameList.Of(logons.Select(logon => logon.User ?? logon.Sid ?? "an unknown user"));
        LogSource[] needed = [LogSource.SessionManager, LogSource.UserProfile, LogSource.GroupPolicy, LogSource.Shell];
        var logs = string.Join(", ", needed.Select(Log));
        yield return Finding.Warning(
            "logons-incomplete",
            $"Events of {Say.Count(logons.Count, "logon")} were read and not used: {users}. "
                + "Either they contain no finished logon phase, or no log gives the user name for their SID. "
                + "Other totals may then lack those phases.",
            $"Import together, for the same period: {logs}."
        );
    }

    private static Finding? MissingPhases(IReadOnlyList<Logon> logons, IReadOnlyCollection<LogSource> sources)
    {
        // A logon that hangs lacks its later phases, whichever logs were collected.
        var finished = logons.Where(logon => !logon.Unfinished).ToList();
        var missing = new List<(string Phase, string Source, int Count)>();
        foreach (var (name, source) in Expected)
        {
            var count = finished.Count(logon => logon.Phases.All(phase => phase.Name != name));
            if (count > 0)
                missing.Add((name, source, count));
        }

        // Where FSLogix is not installed it has no phase, and that can be told only with Winlogon's log.
        if (finished.Count > 0 && !sources.Contains(LogSource.Winlogon))
            missing.Add((PhaseNames.FsLogix, $"{Log(LogSource.Winlogon)}, if FSLogix is in use", finished.Count));
        if (missing.Count == 0)
            return null;

        var kind = finished.Count < logons.Count ? "finished logon" : "logon";
        var counts = missing.Select(each => $"{each.Count:#,0} without {each.Phase}");
        var remedies = missing.Select(each => $"{each.Phase}, collect {each.Source}");
        return Finding.Info(
            "phases-missing",
            $"Of {Say.Count(finished.Count, kind)}, {string.Join(", ", counts)}. "
                + "Such time is unattributed, or left out of the total if it comes first or last.",
            $"For {string.Join("; for ", remedies)}. A log that is too small loses its oldest events."
        );
    }

    private static Finding? FailedPolicy(IReadOnlyList<Logon> logons)
    {
        static bool HasFailed(LogonPhase phase) => phase.Failed || phase.Parts.Any(part => part.Failed);

        var failed = logons.Where(logon => logon.Phases.Any(HasFailed)).ToList();
        if (failed.Count == 0)
            return null;

        var count = $"{failed.Count:#,0} of {Say.Count(logons.Count, "logon")}";
        return Finding.Warning(
            "policy-failed",
            $"Group Policy or a script ended with an error in {count}, first for {failed[0].User}. "
                + "Such a logon may have skipped work.",
            "Look up events 7001, 7016 and 7018 in the host's Group Policy log."
        );
    }

    private static Finding? Unfinished(IReadOnlyList<Logon> logons)
    {
        static string Describe(Logon logon)
        {
            var open = logon.Phases.First(phase => phase.Unfinished);
            return $"{logon.User} in {open.Name} (at least {Say.Time(logon.TotalMs)})";
        }

        var unfinished = logons.Where(logon => logon.Unfinished).ToList();
        if (unfinished.Count == 0)
            return null;

        var examples = NameList.Of(unfinished.Select(Describe));
        return Finding.Warning(
            "logons-unfinished",
            $"{unfinished.Count:#,0} of {Say.Count(logons.Count, "logon")} never finished: {examples}. "
                + "Such a logon counts only where it raises a mean, so the true logon times may be far longer.",
            "The logon hung, or the log was saved before it ended. "
                + "Save the logs again, and look at that phase on the host."
        );
    }

    private static string Log(LogSource source) => $"the log {LogonLog.Of(source).Channel}";
}
