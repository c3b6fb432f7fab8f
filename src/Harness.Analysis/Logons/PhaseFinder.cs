using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>Finds the phases of one logon among its events. Their times count from its first event.</summary>
internal sealed class PhaseFinder(LogonEvents gathered)
{
    // Winlogon's kinds of notification.
    private const int LogonNotification = 2;
    private const int ShellNotification = 12;

    // Group Policy's kind of script.
    private const int LogonScript = 1;

    /// <summary>The start or the end of FSLogix's work at a logon.</summary>
    public static bool IsFsLogixLogon(LogEvent happened) => IsFsLogix(happened, LogonNotification);

    /// <summary>The start of userinit, which runs the logon scripts and then starts the shell.</summary>
    public static bool IsUserinit(LogEvent happened) => happened.Name == LogonLog.Programs[0];

    public List<LogonPhase> FindAll()
    {
        LogonPhase?[] phases =
        [
            Connection(),
            CitrixProfile(),
            FsLogix(PhaseNames.FsLogix, LogonNotification),
            FsLogix(PhaseNames.FsLogixOffice, ShellNotification),
            UserProfile(),
            GroupPolicy(),
            Scripts(),
            PreShell(),
            Shell(),
        ];
        return [.. phases.OfType<LogonPhase>()];
    }

    private LogonPhase? Connection() =>
        Between(
            PhaseNames.Connection,
            WithId(LogSource.SessionManager, EventIds.ArbitrationBegan),
            WithId(LogSource.SessionManager, EventIds.ArbitrationEnded)
        );

    private LogonPhase? CitrixProfile() =>
        Between(
            PhaseNames.CitrixProfile,
            WithId(LogSource.CitrixProfile, EventIds.CitrixProfileBegan),
            WithId(LogSource.UserProfile, EventIds.ProfileLogonBegan)
        );

    private LogonPhase? FsLogix(string name, int notification)
    {
        var events = Find(LogSource.Winlogon, happened => IsFsLogix(happened, notification));
        var starts = events.Where(happened => happened.Id == EventIds.SubscriberBegan);
        var ends = events.Where(happened => happened.Id == EventIds.SubscriberEnded);
        return BetweenOrUnfinished(name, starts, ends);
    }

    private LogonPhase? UserProfile() =>
        BetweenOrUnfinished(
            PhaseNames.UserProfile,
            WithId(LogSource.UserProfile, EventIds.ProfileLogonBegan),
            WithId(LogSource.UserProfile, EventIds.ProfileLogonEnded)
        );

    private LogonPhase? GroupPolicy()
    {
        if (gathered.Pass is not { } pass || (pass.Ms is null && pass.Start.Background))
            return null;

        var phase = new LogonPhase(PhaseNames.GroupPolicy, pass.Ms ?? pass.SeenMs)
        {
            Unfinished = pass.Ms is null,
            StartMs = 0,
            Parts = pass.Parts,
            Failed = pass.Failed,
            Background = pass.Start.Background,
        };
        return phase.Later(MsAt(pass.Started));
    }

    private LogonPhase? Scripts()
    {
        var events = Find(LogSource.GroupPolicy, happened =>
            EventIds.IsOfScript(happened.Id) && happened.Code == LogonScript
        );
        var starts = events.Where(happened => happened.Id == EventIds.ScriptBegan);
        var ends = events.Where(happened => happened.Id != EventIds.ScriptBegan);
        return BetweenOrUnfinished(PhaseNames.Scripts, starts, ends);
    }

    private LogonPhase? PreShell() => Between(PhaseNames.PreShell, Find(LogSource.Security, IsUserinit), ShellStarts());

    /// <summary>
    /// No event says that the desktop is usable. The end of the shell's logon tasks is the nearest thing.
    /// </summary>
    private LogonPhase? Shell()
    {
        var begun = WithId(LogSource.Shell, EventIds.ShellTaskBegan);
        var done = WithId(LogSource.Shell, EventIds.ShellTaskEnded);
        var firstEnds = done.DistinctBy(task => task.Name);
        var isRunning = HasOpenTask(begun, done);
        var possibleEnds = isRunning ? firstEnds.Concat(begun).OrderBy(task => task.At) : firstEnds;
        if (Between(PhaseNames.Shell, ShellStarts().Concat(begun), possibleEnds.TakeLast(1)) is not { } shell)
            return null;

        var setup = Between("Active Setup", begun.Where(IsActiveSetup), done.Where(IsActiveSetup));
        return shell with
        {
            Unfinished = isRunning,
            Parts = setup is null ? [] : [new LogonPart(setup.Name, setup.Ms) { StartMs = setup.StartMs }],
        };
    }

    private List<LogEvent> ShellStarts() => Find(LogSource.Security, happened => !IsUserinit(happened));

    /// <summary>The phase from the first start to the first end after it. Null when either is missing.</summary>
    private LogonPhase? Between(string name, IEnumerable<LogEvent> starts, IEnumerable<LogEvent> ends)
    {
        if (starts.FirstOrDefault() is not { } start)
            return null;
        if (ends.FirstOrDefault(happened => happened.At >= start.At) is not { } end)
            return null;

        return new LogonPhase(name, (end.At - start.At).TotalMilliseconds)
        {
            StartMs = MsAt(start.At),
            Background = start.Background,
            Failed = end.Id == EventIds.ScriptFailed,
        };
    }

    /// <summary>For a phase whose start and end are in one log. A start alone then means that it never ended.</summary>
    private LogonPhase? BetweenOrUnfinished(string name, IEnumerable<LogEvent> starts, IEnumerable<LogEvent> ends)
    {
        if (Between(name, starts, ends) is { } finished)
            return finished;
        if (starts.FirstOrDefault() is not { Background: false } start)
            return null;
        return new LogonPhase(name, 0) { StartMs = MsAt(start.At), Unfinished = true };
    }

    private List<LogEvent> WithId(LogSource source, int id) => Find(source, happened => happened.Id == id);

    private List<LogEvent> Find(LogSource source, Func<LogEvent, bool> isWanted)
    {
        var wanted = gathered.Events.Where(happened => happened.Source == source && isWanted(happened));
        return [.. wanted.OrderBy(happened => happened.At)];
    }

    private double MsAt(DateTimeOffset time) => (time - gathered.First.At).TotalMilliseconds;

    /// <summary>AllLogonTasks holds all other tasks, so once it has ended, none is open.</summary>
    private static bool HasOpenTask(List<LogEvent> begun, List<LogEvent> done) =>
        !done.Exists(task => task.Name == "AllLogonTasks")
        && begun.Exists(task => !done.Exists(end => end.Name == task.Name));

    private static bool IsFsLogix(LogEvent happened, int code) =>
        happened.Source == LogSource.Winlogon
        && happened.Code == code
        && "frxsvc".Equals(happened.Name, StringComparison.OrdinalIgnoreCase);

    private static bool IsActiveSetup(LogEvent task) => task.Name == "ActiveSetup";
}
