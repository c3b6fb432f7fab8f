using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>
/// Sorts one computer's events into logons. The session id joins a name to a SID, and either of those then joins the
/// rest. Time only chooses between logons of the same user.
/// </summary>
internal static class LogonSorter
{
    public static List<LogonEvents> Sort(IEnumerable<LogEvent> unordered)
    {
        // The clock of the logs ticks every 16 ms, so events in a row often have the same time.
        // Of those, the arbitration comes first, and the others go by their ids.
        var events = unordered
            .OrderBy(happened => happened.At)
            .ThenByDescending(IsArbitration)
            .ThenBy(happened => happened.Id)
            .ToList();
        var passes = PolicyPass
            .Among(events)
            .Where(pass => pass is { Kind: PassKind.Logon, Principal: not null })
            .ToList();
        var names = events
            .Where(happened => happened.Source == LogSource.Security)
            .Select(happened => (happened.Sid, happened.User))
            .Concat(passes.Select(pass => (pass.Sid, User: pass.Principal)))
            .Where(known => known is { Sid: not null, User: not null })
            .DistinctBy(known => known.Sid)
            .ToDictionary(known => known.Sid!, known => known.User!);

        LogEvent WithUser(LogEvent happened)
        {
            if (happened is not { User: null, Sid: { } sid })
                return happened;
            return happened with { User = names.GetValueOrDefault(sid) };
        }

        var logons = BySession(events.Select(WithUser));
        AddPasses(logons, passes);
        AddRest(logons, events.Where(happened => !IsOfSessionOrProfile(happened) && !IsOfPass(happened)));
        return logons;
    }

    private static bool IsArbitration(LogEvent happened) =>
        happened is { Source: LogSource.SessionManager, Id: EventIds.ArbitrationBegan or EventIds.ArbitrationEnded };

    private static bool IsOfSessionOrProfile(LogEvent happened) =>
        happened.Source is LogSource.SessionManager or LogSource.UserProfile;

    private static bool IsOfPass(LogEvent happened) =>
        happened.Source == LogSource.GroupPolicy && !EventIds.IsOfScript(happened.Id);

    private static bool IsLogoff(LogEvent happened) =>
        happened.Is(LogSource.SessionManager, EventIds.LogoffSucceeded)
        || happened.Is(LogSource.UserProfile, EventIds.ProfileLogoffBegan)
        || happened.Is(LogSource.UserProfile, EventIds.ProfileLogoffEnded);

    private static List<LogonEvents> BySession(IEnumerable<LogEvent> events)
    {
        var all = new List<LogonEvents>();
        var latest = new Dictionary<int, LogonEvents>();
        foreach (var happened in events.Where(IsOfSessionOrProfile))
        {
            if (happened.Session is not { } session)
                continue;

            var current = latest.GetValueOrDefault(session);
            if (IsLogoff(happened))
            {
                if (current?.DistanceTo(happened.User, happened.Sid, current.First.At, current.First.At) is not null)
                    current.LoggedOff ??= happened.At;
                continue;
            }

            var wasTaken = current is not null && current.TryContinue(happened);
            if (wasTaken)
                continue;

            var logon = new LogonEvents(happened);
            latest[session] = logon;
            all.Add(logon);
        }

        return all.FindAll(logon => logon.IsLogon);
    }

    /// <summary>
    /// The closest pairs go first, so a logon without a pass never takes that of its user's next one.
    /// </summary>
    private static void AddPasses(List<LogonEvents> logons, List<PolicyPass> passes)
    {
        var byUser = ByUser(logons);
        var pairs =
            from pass in passes
            from logon in byUser[Names.BareUser(pass.Principal!)]
            let ended = pass.Started.AddMilliseconds(pass.Ms ?? 0)
            let distance = logon.DistanceTo(pass.Principal, pass.Sid, pass.Started, ended)
            where distance is not null
            orderby distance
            select (pass, logon);

        var taken = new HashSet<Guid>();
        foreach (var (pass, logon) in pairs)
        {
            if (logon.Pass is not null || taken.Contains(pass.Activity))
                continue;

            taken.Add(pass.Activity);
            logon.Pass = pass;
            logon.Sid ??= pass.Sid;
        }

        logons.AddRange(passes.Where(pass => !taken.Contains(pass.Activity)).Select(LogonEvents.Of));
    }

    private static void AddRest(List<LogonEvents> logons, IEnumerable<LogEvent> events)
    {
        var byUser = ByUser(logons);
        var bySid = logons.Where(logon => logon.Sid is not null).ToLookup(logon => logon.Sid);
        var starters = new Dictionary<long, LogEvent>();
        var strays = new List<LogEvent>();
        foreach (var happened in events)
        {
            // Older systems do not say whom userinit runs as, so it goes with the shell that it starts.
            if (happened is { Source: LogSource.Security, ProcessId: { } id } && PhaseFinder.IsUserinit(happened))
            {
                starters[id] = happened;
                continue;
            }

            var withSameName = happened.User is { } user ? byUser[Names.BareUser(user)] : [];
            var owner = Nearest(bySid[happened.Sid].Concat(withSameName), happened);
            if (owner is null && PhaseFinder.IsFsLogixLogon(happened))
            {
                strays.Add(happened);
            }
            else if (happened.Source != LogSource.Security)
            {
                owner?.Events.Add(happened);
            }
            else
            {
                starters.Remove(happened.ParentId ?? -1, out var starter);
                if (
                    starter is not null
                    && owner?.DistanceTo(starter.User, starter.Sid, starter.At, starter.At) is not null
                )
                    owner.Events.AddRange([starter, happened]);
            }
        }

        // A logon that hangs in FSLogix loads no profile, so nothing else tells of it.
        var lastOfEach = strays.GroupBy(happened => happened.Sid, (_, alike) => alike.Last());
        var hung = lastOfEach.Where(happened => happened.Id == EventIds.SubscriberBegan);
        logons.AddRange(hung.Select(happened => new LogonEvents(happened)));
    }

    /// <returns>The logon that is nearest in time among those that the event can belong to, or null.</returns>
    private static LogonEvents? Nearest(IEnumerable<LogonEvents> logons, LogEvent happened)
    {
        bool IsOfOtherSession(LogonEvents logon) =>
            happened.Session is { } own && logon.First.Session is { } theirs && own != theirs;

        var byDistance =
            from logon in logons
            let distance = logon.DistanceTo(happened.User, happened.Sid, happened.At, happened.At)
            where distance is not null && !IsOfOtherSession(logon)
            orderby distance
            select logon;
        return byDistance.FirstOrDefault();
    }

    private static ILookup<string, LogonEvents> ByUser(List<LogonEvents> logons) =>
        logons.Where(logon => logon.User is not null).ToLookup(logon => Names.BareUser(logon.User!));
}
