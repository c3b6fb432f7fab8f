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
        var events = unordered.OrderBy(happened => happened.At).ThenBy(PlaceInLogon).ToList();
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

        var logons = BySession(
            events.Select(happened =>
                happened is { User: null, Sid: { } sid }
                    ? happened with
                    {
                        User = names.GetValueOrDefault(sid),
                    }
                    : happened
            )
        );
        AddPasses(logons, passes);
        AddRest(
            logons,
            events.Where(happened =>
                happened.Source is not (LogSource.SessionManager or LogSource.UserProfile)
                && (happened.Source != LogSource.GroupPolicy || happened.Id % 1000 == 18)
            )
        );
        return logons;
    }

    /// <summary>The clock of the logs ticks every 16 ms, so events in a row often have the same time.</summary>
    private static int PlaceInLogon(LogEvent happened) =>
        happened is { Source: LogSource.SessionManager, Id: 41 or 42 } ? happened.Id - 100 : happened.Id;

    private static List<LogonEvents> BySession(IEnumerable<LogEvent> events)
    {
        var all = new List<LogonEvents>();
        var latest = new Dictionary<int, LogonEvents>();
        foreach (
            var happened in events.Where(happened =>
                happened is { Session: not null, Source: LogSource.SessionManager or LogSource.UserProfile }
            )
        )
        {
            var current = latest.GetValueOrDefault(happened.Session!.Value);
            if (
                happened
                is { Source: LogSource.SessionManager, Id: 23 }
                    or { Source: LogSource.UserProfile, Id: 3 or 4 }
            )
            {
                if (current?.DistanceTo(happened.User, happened.Sid, current.First.At, current.First.At) is not null)
                    current.LoggedOff ??= happened.At;
            }
            else if (current?.TryContinue(happened) != true)
            {
                all.Add(latest[happened.Session.Value] = new LogonEvents(happened));
            }
        }
        return all.FindAll(logon => logon.IsLogon);
    }

    /// <summary>The closest pairs go first, so a logon without a pass never takes that of its user's next one.</summary>
    private static void AddPasses(List<LogonEvents> logons, List<PolicyPass> passes)
    {
        var byUser = ByUser(logons);
        var pairs =
            from pass in passes
            from logon in byUser[Names.BareUser(pass.Principal!)]
            let distance = logon.DistanceTo(
                pass.Principal,
                pass.Sid,
                pass.Started,
                pass.Started.AddMilliseconds(pass.Ms ?? 0)
            )
            where distance is not null
            orderby distance
            select (pass, logon);
        var taken = new HashSet<Guid>();
        foreach (var (pass, logon) in pairs.Where(pair => pair.logon.Pass is null && taken.Add(pair.pass.Activity)))
            (logon.Pass, logon.Sid) = (pass, logon.Sid ?? pass.Sid);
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
            if (happened is { Source: LogSource.Security, ProcessId: { } id } && happened.Name == LogonLog.Programs[0])
            {
                starters[id] = happened;
                continue;
            }
            var owner = bySid[happened.Sid]
                .Concat(happened.User is { } user ? byUser[Names.BareUser(user)] : [])
                .Select(logon =>
                    (Logon: logon, Distance: logon.DistanceTo(happened.User, happened.Sid, happened.At, happened.At))
                )
                .Where(choice =>
                    choice.Distance is not null
                    && !(happened.Session is { } own && choice.Logon.First.Session is { } theirs && own != theirs)
                )
                .OrderBy(choice => choice.Distance)
                .Select(choice => choice.Logon)
                .FirstOrDefault();
            if (owner is null && LogonBreakdown.IsFsLogixLogon(happened))
            {
                strays.Add(happened);
            }
            else if (happened.Source != LogSource.Security)
            {
                owner?.Events.Add(happened);
            }
            else if (
                starters.Remove(happened.ParentId ?? -1, out var starter)
                && owner?.DistanceTo(starter.User, starter.Sid, starter.At, starter.At) is not null
            )
            {
                owner.Events.AddRange([starter, happened]);
            }
        }

        // A logon that hangs in FSLogix loads no profile, so nothing else tells of it.
        var lastOfEach = strays.GroupBy(happened => happened.Sid, (_, alike) => alike.Last());
        logons.AddRange(lastOfEach.Where(happened => happened.Id == 811).Select(happened => new LogonEvents(happened)));
    }

    private static ILookup<string, LogonEvents> ByUser(List<LogonEvents> logons) =>
        logons.Where(logon => logon.User is not null).ToLookup(logon => Names.BareUser(logon.User!));
}
