using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>Makes logons with phases out of Windows events, in any order and from any number of computers.</summary>
public static class LogonBreakdown
{
    private const int LogonNotification = 2;
    private const int ShellNotification = 12;
    private const int LogonScript = 1;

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
    internal static IEnumerable<(Logon? Logon, LogonEvents Events)> Gather(IEnumerable<LogEvent> events) =>
        from computer in events.Distinct().GroupBy(happened => Names.BareMachine(happened.Computer))
        let sorted = LogonSorter.Sort(computer)
        // Without the session manager's log, a profile's SID and a pass's name may be one logon, which must not count twice.
        let hasLonePasses = sorted.Exists(each => each.First.Source == LogSource.GroupPolicy)
        from gathered in sorted
        select (gathered.User is not null || !hasLonePasses ? Assemble(gathered) : null, gathered);

    private static Logon? Assemble(LogonEvents gathered)
    {
        var origin = gathered.First.At;
        var phases = Phases(gathered, origin).OfType<LogonPhase>().ToList();
        if (phases.TrueForAll(phase => phase.Name == PhaseNames.Connection))
            return null;

        var edges = phases
            .Where(phase => !phase.Background)
            .SelectMany(phase => new[] { phase.StartMs!.Value, phase.StartMs.Value + phase.Ms })
            .Concat(
                gathered
                    .Events.Where(happened => happened.Source is LogSource.SessionManager or LogSource.UserProfile)
                    .Select(happened => (happened.At - origin).TotalMilliseconds)
            )
            .DefaultIfEmpty()
            .ToList();
        var from = edges.Min();
        var to = edges.Max();
        return to == from
            ? null
            : new Logon(
                gathered.User ?? gathered.Sid ?? "",
                gathered.First.Computer,
                gathered.First.Session,
                origin.AddMilliseconds(from),
                to - from,
                []
            )
            {
                Unfinished = phases.Exists(phase => phase.Unfinished),
            }.WithPhases(phases.Select(phase => phase.Later(-from)));
    }

    private static IEnumerable<LogonPhase?> Phases(LogonEvents gathered, DateTimeOffset origin)
    {
        List<LogEvent> Find(LogSource source, Func<LogEvent, bool> which) =>
            [
                .. gathered
                    .Events.Where(happened => happened.Source == source && which(happened))
                    .OrderBy(happened => happened.At),
            ];
        List<LogEvent> WithId(LogSource source, int id) => Find(source, happened => happened.Id == id);
        List<LogEvent> FsLogix(int id, int code) =>
            Find(LogSource.Winlogon, happened => happened.Id == id && IsFsLogix(happened, code));

        LogonPhase? Between(string name, IEnumerable<LogEvent> starts, IEnumerable<LogEvent> ends) =>
            starts.FirstOrDefault() is { } start && ends.FirstOrDefault(happened => happened.At >= start.At) is { } end
                ? new(name, (end.At - start.At).TotalMilliseconds)
                {
                    StartMs = (start.At - origin).TotalMilliseconds,
                    Background = start.Background,
                    Failed = end.Id == 7018,
                }
                : null;

        // Start and end are in one log, so a start alone is no matter of a missing log.
        LogonPhase? Awaited(string name, IEnumerable<LogEvent> starts, IEnumerable<LogEvent> ends)
        {
            if (Between(name, starts, ends) is { } finished)
                return finished;
            return starts.FirstOrDefault() is { Background: false } start
                ? new LogonPhase(name, 0) { StartMs = (start.At - origin).TotalMilliseconds, Unfinished = true }
                : null;
        }

        yield return Between(
            PhaseNames.Connection,
            WithId(LogSource.SessionManager, 41),
            WithId(LogSource.SessionManager, 42)
        );
        yield return Between(
            PhaseNames.CitrixProfile,
            WithId(LogSource.CitrixProfile, 10),
            WithId(LogSource.UserProfile, 1)
        );
        yield return Awaited(PhaseNames.FsLogix, FsLogix(811, LogonNotification), FsLogix(812, LogonNotification));
        yield return Awaited(
            PhaseNames.FsLogixOffice,
            FsLogix(811, ShellNotification),
            FsLogix(812, ShellNotification)
        );
        yield return Awaited(
            PhaseNames.UserProfile,
            WithId(LogSource.UserProfile, 1),
            WithId(LogSource.UserProfile, 2)
        );
        if (gathered.Pass is { } pass && (pass.Ms is not null || !pass.Start.Background))
        {
            yield return new LogonPhase(PhaseNames.GroupPolicy, pass.Ms ?? pass.SeenMs)
            {
                Unfinished = pass.Ms is null,
                StartMs = 0,
                Parts = pass.Parts,
                Failed = pass.Failed,
                Background = pass.Start.Background,
            }.Later((pass.Started - origin).TotalMilliseconds);
        }

        var scripts = Find(LogSource.GroupPolicy, happened => happened.Id % 1000 == 18 && happened.Code == LogonScript);
        yield return Awaited(
            PhaseNames.Scripts,
            scripts.Where(happened => happened.Id == 4018),
            scripts.Where(happened => happened.Id != 4018)
        );

        var shells = Find(LogSource.Security, happened => happened.Name != LogonLog.Programs[0]);
        yield return Between(
            PhaseNames.PreShell,
            Find(LogSource.Security, happened => happened.Name == LogonLog.Programs[0]),
            shells
        );

        // No event says that the desktop is usable. The end of the shell's logon tasks is the nearest thing.
        var begun = WithId(LogSource.Shell, 62170);
        var done = WithId(LogSource.Shell, 62171);
        var setup = Between("Active Setup", begun.Where(IsActiveSetup), done.Where(IsActiveSetup));
        var ends = done.DistinctBy(task => task.Name).ToList();
        var isRunning = HasOpenTask(begun, done);
        var last = isRunning ? ends.Concat(begun).OrderBy(task => task.At).TakeLast(1) : ends.TakeLast(1);
        if (Between(PhaseNames.Shell, shells.Concat(begun), last) is { } shell)
        {
            yield return shell with
            {
                Unfinished = isRunning,
                Parts = setup is null ? [] : [new LogonPart(setup.Name, setup.Ms) { StartMs = setup.StartMs }],
            };
        }
    }

    /// <summary>The task that holds all others settles it, where it ended.</summary>
    private static bool HasOpenTask(List<LogEvent> begun, List<LogEvent> done) =>
        !done.Exists(task => task.Name == "AllLogonTasks")
        && begun.Exists(task => !done.Exists(end => end.Name == task.Name));

    /// <summary>The start or the end of FSLogix's work at a logon.</summary>
    internal static bool IsFsLogixLogon(LogEvent happened) => IsFsLogix(happened, LogonNotification);

    private static bool IsFsLogix(LogEvent happened, int code) =>
        happened.Source == LogSource.Winlogon
        && happened.Code == code
        && "frxsvc".Equals(happened.Name, StringComparison.OrdinalIgnoreCase);

    private static bool IsActiveSetup(LogEvent task) => task.Name == "ActiveSetup";
}
