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

/// <summary>One round of Group Policy. Rounds of many users overlap, and only the activity id tells whose an extension is.</summary>
/// <param name="Ms">By the events' times, since the duration that they report is in whole seconds. Absent when its end was not recorded.</param>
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
        let start = activity.FirstOrDefault(happened => happened.Id is >= 4000 and <= 4007)
        where start is not null
        select Of(start, [.. activity]);

    private static PolicyPass Of(LogEvent start, List<LogEvent> events)
    {
        // The end has the start's last digit: 8001 after success, 6001 after a warning and 7001 after an error.
        var end = events.Find(happened => happened.Id - start.Id is 2000 or 3000 or 4000 && happened.At >= start.At);
        var ms = (end?.At - start.At)?.TotalMilliseconds;
        var parts = events
            .Where(happened => happened.Id is 5016 or 6016 or 7016)
            .Select(done => Extension(done, events, start.At))
            .OfType<LogonPart>()
            .ToList();
        if (ms is { } whole)
            parts.Add(new LogonPart(PolicyExtensions.Infrastructure, Math.Max(0, whole - parts.Sum(part => part.Ms))));
        return new PolicyPass(
            start.Activity!.Value,
            (PassKind)(start.Id - 4000),
            start.User,
            start.At,
            ms,
            end?.Id - start.Id == 3000,
            parts
        )
        {
            Start = start,
            SeenMs = (events[^1].At - start.At).TotalMilliseconds,
            Sid = events.Select(happened => happened.Sid).FirstOrDefault(sid => sid is not null),
        };
    }

    private static LogonPart? Extension(LogEvent done, List<LogEvent> events, DateTimeOffset passStart)
    {
        var begun = events.FindLast(happened =>
            happened.Id == 4016 && happened.Extension == done.Extension && happened.At <= done.At
        );
        return (done.Ms ?? (done.At - begun?.At)?.TotalMilliseconds) is not { } ms
            ? null
            : new LogonPart(PolicyExtensions.NameOf(done), ms)
            {
                StartMs = ((begun?.At ?? done.At.AddMilliseconds(-ms)) - passStart).TotalMilliseconds,
                Background = begun?.Background == true,
                Failed = done.Id == 7016,
                Worker = (done.ProcessId, done.ThreadId),
            };
    }
}
