using Harness.Analysis;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Control.Explaining;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Checking;

/// <summary>Logs on to each session host, and judges the sessions and what the hosts reported.</summary>
internal static class LogonChecks
{
    /// <summary>Kerberos refuses logons when clocks differ by this much.</summary>
    private const double MostClockOffsetMs = 300_000;

    public static async Task<List<CheckResult>> RunAsync(Scenario scenario, LogonPass pass)
    {
        var run = await pass.OnEachHostAsync();
        var probed = pass
            .Sessions.Where(session => session.State.ReadyMs is not null)
            .DistinctBy(session => session.State.Host);
        var hosts = run.Machines.Where(machine => machine.Role == MachineRole.SessionHost).ToList();

        List<CheckResult> results =
        [
            .. run.Sessions.Select(CheckSession),
            .. run.Notes.Select(note => Failed("session", $"{note.Message} {note.Remedy}")),
            .. CheckUnvisitedHosts(run, hosts),
            .. CheckLogonPrompts(run, hosts),
            .. CheckPriority(hosts),
            .. CheckClocks(hosts),
            .. CheckSessionLimit(hosts, scenario.Ramp.Sessions),
            .. probed.Select(CheckProbe),
        ];
        return results.ConvertAll(result => KeepScreenshots(result, pass.Folder));
    }

    private static CheckResult CheckSession(Session session)
    {
        if (session.End == SessionEnd.LoggedOff)
        {
            var logonTime = Say.Time(session.LogonMs);
            return Passed("session", $"{session.User} logged on to {session.Host} in {logonTime}, and off");
        }

        var cause = StopRules.CauseOf(session).Text;
        var remedy = StopRules.FirstSessionFailed(session).Remedy;
        return Failed("session", $"The session of {session.User} failed: {cause}. {remedy}");
    }

    private static IEnumerable<CheckResult> CheckUnvisitedHosts(Run run, List<Machine> hosts)
    {
        var visited = run.Sessions.Select(session => session.Host);
        var unvisited = hosts.ExceptBy(visited, host => host.Name).ToList();
        var haveAllWorked = run.Sessions.All(session => session.End == SessionEnd.LoggedOff);
        if (unvisited.Count == 0 || !haveAllWorked)
            yield break;

        var names = string.Join(", ", unvisited.Select(host => host.Name));
        var found = $"no session went to {names}, although its monitor reports";
        yield return Passed("session", $"{found}; check that the broker uses that host");
    }

    private static IEnumerable<CheckResult> CheckLogonPrompts(Run run, List<Machine> hosts)
    {
        // Where a logon has worked, these settings are not in its way.
        var workingHosts = run.Sessions.Select(session => session.Host).ToHashSet();
        foreach (var host in hosts.Where(host => !workingHosts.Contains(host.Name)))
        {
            if (host.Facts.GetValueOrDefault(Facts.LegalNotice) == Facts.On)
            {
                var problem = $"{host.Name} shows a legal notice, which waits for a click.";
                yield return Failed("logon", $"{problem} {CauseRemedies.LegalNotice}");
            }

            if (host.Facts.GetValueOrDefault(Facts.PasswordPrompt) == Facts.On)
            {
                var problem = $"{host.Name} asks for the password again at each logon.";
                yield return Failed("logon", $"{problem} {CauseRemedies.PasswordPrompt}");
            }
        }
    }

    private static IEnumerable<CheckResult> CheckPriority(List<Machine> hosts)
    {
        var lowPriority = hosts.Find(host => host.Facts.GetValueOrDefault(Facts.Priority) is "BelowNormal" or "Idle");
        if (lowPriority is null)
            yield break;

        var problem = $"The agent on {lowPriority.Name} runs below normal priority, which inflates its timers.";
        yield return Failed("priority", $"{problem} Give its logon task priority 4.");
    }

    private static IEnumerable<CheckResult> CheckClocks(List<Machine> hosts)
    {
        var worst = hosts.MaxBy(host => Math.Abs(host.ClockOffsetMs));
        if (worst is null)
            yield break;

        var offsetMs = Math.Abs(worst.ClockOffsetMs);
        var found = $"the clock of {worst.Name} differs from the controller's by {Say.Time(offsetMs)}";
        yield return offsetMs < MostClockOffsetMs
            ? Passed("clock", found)
            : Failed("clock", $"{found}, which breaks Kerberos and imports. Set both from one time source.");
    }

    private static IEnumerable<CheckResult> CheckSessionLimit(List<Machine> hosts, int rampSessions)
    {
        var limits = hosts.ConvertAll(SessionLimitOf);
        if (limits.Count == 0 || limits.Contains(null))
            yield break;

        var total = limits.Sum()!.Value;
        var isEnough = total >= rampSessions;
        var isAssumed = hosts.Exists(host =>
            host.Facts[Facts.SessionLimit].Contains("default", StringComparison.Ordinal)
        );

        var detail = $"the hosts with a monitor allow {Say.Count(total, "session")}";
        if (isAssumed)
            detail += " unless a Citrix policy says otherwise";
        if (!isEnough)
            detail += $", and the ramp has {rampSessions}. Raise that limit, or the run ends at it with no capacity.";
        yield return isEnough || isAssumed ? Passed("limit", detail) : Failed("limit", detail);
    }

    /// <returns>Null when the host reported no number.</returns>
    private static long? SessionLimitOf(Machine host)
    {
        var firstWord = host.Facts.GetValueOrDefault(Facts.SessionLimit)?.Split(' ')[0];
        return int.TryParse(firstWord, out var limit) ? limit : null;
    }

    private static CheckResult CheckProbe(LiveSession session)
    {
        var host = session.State.Host;
        if (session.Baseline.All is [{ Outcome: Outcome.Ok } probe, ..])
            return Passed("probe", $"a first response of {Say.Time(probe.Value)} on {host}");

        var failure = session.Baseline.Failure(planned: 1, host);
        var detail = failure is null
            ? $"The session on {host} did not finish a probe."
            : $"{failure.Message} {failure.Remedy}";
        return Failed("probe", detail);
    }

    private static CheckResult KeepScreenshots(CheckResult result, string runFolder)
    {
        var detail = KeptScreenshots.CopyHere(result.Detail, runFolder);
        return result with { Detail = detail };
    }

    private static CheckResult Passed(string name, string detail) => new(name, Passed: true, detail, ExitCodes.Done);

    private static CheckResult Failed(string name, string detail) =>
        new(name, Passed: false, detail, ExitCodes.RunFailed);
}
