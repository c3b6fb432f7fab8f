using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>The events of one logon, as far as they have been gathered.</summary>
internal sealed class LogonEvents(LogEvent first)
{
    /// <summary>A logon is given up for lost after this, so a later event with its session id is another's.</summary>
    private static readonly TimeSpan Longest = TimeSpan.FromMinutes(20);

    /// <summary>How far from the rest of a logon an event of its user may lie.</summary>
    private static readonly TimeSpan Reach = TimeSpan.FromMinutes(5);

    private DateTimeOffset _last = first.At;

    public LogEvent First => first;

    public List<LogEvent> Events { get; } = [first];

    public string? User { get; set; } = first.User;

    public string? Sid { get; set; } = first.Sid;

    public PolicyPass? Pass { get; set; }

    public DateTimeOffset? LoggedOff { get; set; }

    /// <summary>A reconnect is arbitrated too, but loads no profile and is no "logon succeeded".</summary>
    public bool IsLogon =>
        Events.Exists(happened => happened.Is(LogSource.SessionManager, 21) || happened.Is(LogSource.UserProfile, 1));

    public static LogonEvents Of(PolicyPass pass) =>
        new(pass.Start)
        {
            Pass = pass,
            Sid = pass.Sid,
            _last = pass.Started.AddMilliseconds(pass.Ms ?? 0),
        };

    /// <summary>Takes an event with this logon's session id, unless the id has been given to another logon since.</summary>
    public bool TryContinue(LogEvent next)
    {
        var isShellUp = Events.Exists(happened => happened.Is(LogSource.SessionManager, 22));
        var startsOver = next.Is(LogSource.SessionManager, 41)
            ? Events.Exists(happened => happened.Source == LogSource.SessionManager)
            : next.Is(LogSource.UserProfile, 1) && isShellUp;
        if (
            LoggedOff is not null
            || startsOver
            || next.At - first.At > Longest
            || Contradicts(next.User, next.Sid)
            || Events.Exists(happened => happened.Is(next.Source, next.Id))
        )
        {
            return false;
        }

        Events.Add(next);
        User = User ?? next.User;
        Sid = Sid ?? next.Sid;
        _last = next.At;
        return true;
    }

    /// <summary>Null when something of this user at that time cannot be part of this logon.</summary>
    public TimeSpan? DistanceTo(string? user, string? sid, DateTimeOffset from, DateTimeOffset to)
    {
        var distance =
            from > _last ? from - _last
            : to < first.At ? first.At - to
            : TimeSpan.Zero;
        return Contradicts(user, sid) || from > LoggedOff || distance > Reach ? null : distance;
    }

    private bool Contradicts(string? user, string? sid) =>
        (user is not null && User is not null && !Names.SameUser(user, User))
        || (sid is not null && Sid is not null && sid != Sid);
}
