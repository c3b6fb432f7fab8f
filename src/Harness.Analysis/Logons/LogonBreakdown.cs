using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>Makes logons with phases out of Windows events, in any order and from any number of computers.</summary>
public static class LogonBreakdown
{
    /// <returns>Each logon, with the event that it was found by.</returns>
    public static IReadOnlyList<(Logon Logon, LogEvent First)> Of(IEnumerable<LogEvent> events) =>
        Found(Gather(events));

    internal static IReadOnlyList<(Logon Logon, LogEvent First)> Found(
        IEnumerable<(Logon? Logon, LogonEvents Events)> gathered
    ) =>
        [
            .. from each in gathered
            where each.Logon is not null
            orderby each.Logon!.Started, each.Logon.User
            select (each.Logon!, each.Events.First),
        ];

    /// <summary>Also the events that are too few for a logon.</summary>
    internal static IEnumerable<(Logon? Logon, LogonEvents Events)> Gather(IEnumerable<LogEvent> events)
    {
        foreach (var computer in events.Distinct().GroupBy(happened => Names.BareMachine(happened.Computer)))
        {
            var sorted = LogonSorter.Sort(computer);

            // Without the session manager's log, a profile's SID and a pass's name may be one logon, which must not
            // count twice.
            var hasLonePasses = sorted.Exists(each => each.First.Source == LogSource.GroupPolicy);
            foreach (var gathered in sorted)
            {
                var mayCountTwice = hasLonePasses && gathered.User is null;
                yield return (mayCountTwice ? null : Assemble(gathered), gathered);
            }
        }
    }

    private static Logon? Assemble(LogonEvents gathered)
    {
        var phases = new PhaseFinder(gathered).FindAll();
        if (phases.TrueForAll(phase => phase.Name == PhaseNames.Connection))
            return null;

        // The logon spans the phases that it waited for, and the events of its session and its profile.
        var first = gathered.First;
        var phaseEdges = phases
            .Where(phase => !phase.Background)
            .SelectMany(phase => new[] { phase.StartMs!.Value, phase.StartMs.Value + phase.Ms });
        var eventTimes = gathered
            .Events.Where(happened => happened.Source is LogSource.SessionManager or LogSource.UserProfile)
            .Select(happened => (happened.At - first.At).TotalMilliseconds);
        var edges = phaseEdges.Concat(eventTimes).DefaultIfEmpty().ToList();
        var fromMs = edges.Min();
        var toMs = edges.Max();
        if (toMs == fromMs)
            return null;

        var user = gathered.User ?? gathered.Sid ?? "";
        var started = first.At.AddMilliseconds(fromMs);
        var logon = new Logon(user, first.Computer, first.Session, started, toMs - fromMs, Phases: [])
        {
            Unfinished = phases.Exists(phase => phase.Unfinished),
        };
        return logon.WithPhases(phases.Select(phase => phase.Later(-fromMs)));
    }
}
