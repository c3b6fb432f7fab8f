using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>The events of one logon, as far as they have been gathered.</summary>
internal sealed class LogonEvents(LogEvent first)
{
    /// <summary>A logon is given up for lost after this, so a later event with its session id is another's.</summary>
    private static readonly TimeSpan Longest = TimeSpan.FromMinutes(20);

    /// <summary>How far from the rest of a logon an event of its user may lie.</summary>
    private static readonly TimeSpan FarthestEvent = TimeSpan.FromMinutes(5);

    private DateTimeOffset _last = first.At;

    public LogEvent First => first;

    public List<LogEvent> Events { get; } = [first];

    public string? User { get; set; } = first.User;

    public string? Sid { get; set; } = first.Sid;

    public PolicyPass? Pass { get; set; }

    public DateTimeOffset? LoggedOff { get; set; }

    /// <summary>A reconnect is arbitrated too, but loads no profile and is no "logon succeeded".</summary>
    public bool IsLogon =>
        Has(LogSource.SessionManager, EventIds.LogonSucceeded)
        || Has(LogSource.UserProfile, EventIds.ProfileLogonBegan);

    public static LogonEvents Of(PolicyPass pass) =>
        new(pass.Start)
        {
            Pass = pass,
            Sid = pass.Sid,
            _last = pass.Started.AddMilliseconds(pass.Ms ?? 0),
        };

    /// <summary>
    /// Takes an event with this logon's session id, unless the id has been given to another logon since.
    /// </summary>
    public bool TryContinue(LogEvent next)
    {
        var isOver = LoggedOff is not null || next.At - first.At > Longest;
        var isOfAnotherLogon = StartsOver(next) || Contradicts(next.User, next.Sid) || Has(next.Source, next.Id);
        if (isOver || isOfAnotherLogon)
            return false;

        Events.Add(next);
        User ??= next.User;
        Sid ??= next.Sid;
        _last = next.At;
        return true;
    }

    /// <summary>Null when something of this user at that time cannot be part of this logon.</summary>
    public TimeSpan? DistanceTo(string? user, string? sid, DateTimeOffset from, DateTimeOffset to)
    {
        if (Contradicts(user, sid) || from > LoggedOff)
            return null;

        var distance = GapTo(from, to);
        return distance > FarthestEvent ? null : distance;
    }

    private TimeSpan GapTo(DateTimeOffset from, DateTimeOffset to)
    {
        if (from > _last)
            return from - _last;
        return to < first.At ? first.At - to : TimeSpan.Zero;
    }

    private bool Has(LogSource source, int id) => Events.Exists(happened => happened.Is(source, id));

    /// <summary>Whether an event belongs at the start of a logon, though this logon is past that point.</summary>
    private bool StartsOver(LogEvent next)
    {
        if (next.Is(LogSource.SessionManager, EventIds.ArbitrationBegan))
            return Events.Exists(happened => happened.Source == LogSource.SessionManager);

        var isShellUp = Has(LogSource.SessionManager, EventIds.ShellStarted);
        return isShellUp && next.Is(LogSource.UserProfile, EventIds.ProfileLogonBegan);
    }

    private bool Contradicts(string? user, string? sid) =>
        (user is not null && User is not null && !Names.SameUser(user, User))
        || (sid is not null && Sid is not null && sid != Sid);
}
