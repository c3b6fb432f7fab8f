using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>In the order of the events that start them, 4000 to 4007.</summary>
public enum PassKind
{
    Boot,
    Logon,
    ComputerNetwork,
    UserNetwork,
    ComputerManual,
    UserManual,
    ComputerPeriodic,
    UserPeriodic,
}

/// <summary>
/// One round of Group Policy.
/// Rounds of many users overlap, and only the activity id tells which round an extension belongs to.
/// </summary>
/// <param name="Ms">
/// By the events' times, since the duration that they report is in whole seconds. Absent when its end was not recorded.
/// </param>
public sealed record PolicyPass(
    Guid Activity,
    PassKind Kind,
    string? Principal,
    DateTimeOffset Started,
    double? Ms,
    bool Failed,
    IReadOnlyList<LogonPart> Parts
)
{
    internal LogEvent Start { get; private init; } = null!;

    internal string? Sid { get; private init; }

    /// <summary>Until its last event, which is all that is known of a pass that never ended.</summary>
    internal double SeenMs { get; private init; }

    public static IEnumerable<PolicyPass> Among(IEnumerable<LogEvent> events) =>
        from happened in events.Distinct()
        where happened is { Source: LogSource.GroupPolicy, Activity: not null }
        orderby happened.At, happened.Id
        group happened by (happened.Computer, happened.Activity) into activity
        let start = activity.FirstOrDefault(IsStart)
        where start is not null
        select Of(start, [.. activity]);

    private static bool IsStart(LogEvent happened) =>
        happened.Id is >= EventIds.FirstPassBegan and <= EventIds.LastPassBegan;

    private static bool IsEndOf(LogEvent start, LogEvent happened)
    {
        var offset = happened.Id - start.Id;
        var hasIdOfEnd =
            offset is EventIds.PassWarnedOffset or EventIds.PassFailedOffset or EventIds.PassSucceededOffset;
        return hasIdOfEnd && happened.At >= start.At;
    }

    private static bool IsEndOfExtension(LogEvent happened) =>
        happened.Id is EventIds.ExtensionSucceeded or EventIds.ExtensionWarned or EventIds.ExtensionFailed;

    private static PolicyPass Of(LogEvent start, List<LogEvent> events)
    {
        var end = events.Find(happened => IsEndOf(start, happened));
        var ms = (end?.At - start.At)?.TotalMilliseconds;
        var parts = events
            .Where(IsEndOfExtension)
            .Select(done => Extension(done, events, start.At))
            .OfType<LogonPart>()
            .ToList();
        if (ms is { } whole)
            parts.Add(new LogonPart(PolicyExtensions.Infrastructure, Math.Max(0, whole - parts.Sum(part => part.Ms))));

        var kind = (PassKind)(start.Id - EventIds.FirstPassBegan);
        var failed = end?.Id == start.Id + EventIds.PassFailedOffset;
        return new PolicyPass(start.Activity!.Value, kind, start.User, start.At, ms, failed, parts)
        {
            Start = start,
            SeenMs = (events[^1].At - start.At).TotalMilliseconds,
            Sid = events.Select(happened => happened.Sid).FirstOrDefault(sid => sid is not null),
        };
    }

    private static LogonPart? Extension(LogEvent done, List<LogEvent> events, DateTimeOffset passStart)
    {
        var begun = events.FindLast(happened =>
            happened.Id == EventIds.ExtensionBegan && happened.Extension == done.Extension && happened.At <= done.At
        );
        var betweenEventsMs = (done.At - begun?.At)?.TotalMilliseconds;
        if ((done.Ms ?? betweenEventsMs) is not { } ms)
            return null;

        var started = begun?.At ?? done.At.AddMilliseconds(-ms);
        return new LogonPart(PolicyExtensions.NameOf(done), ms)
        {
            StartMs = (started - passStart).TotalMilliseconds,
            Background = begun?.Background == true,
            Failed = done.Id == EventIds.ExtensionFailed,
            Worker = (done.ProcessId, done.ThreadId),
        };
    }
}
