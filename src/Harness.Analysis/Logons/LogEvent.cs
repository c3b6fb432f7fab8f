using Harness.Protocol.Windows;

namespace Harness.Analysis.Logons;

/// <summary>
/// What a logon's breakdown needs of one Windows event. No event has all of user, SID, session and activity.
/// </summary>
public sealed record LogEvent(LogSource Source, int Id, DateTimeOffset At, string Computer)
{
    public string? User { get; init; }

    /// <summary>Present only when it is the SID of a person's account.</summary>
    public string? Sid { get; init; }

    public int? Session { get; init; }

    public Guid? Activity { get; init; }

    /// <summary>The name of the extension, the Winlogon subscriber, the shell's task or the program.</summary>
    public string? Name { get; init; }

    public Guid? Extension { get; init; }

    /// <summary>Winlogon's kind of notification, or the kind of script.</summary>
    public int? Code { get; init; }

    /// <summary>The duration that the event itself reports.</summary>
    public double? Ms { get; init; }

    /// <summary>The logon does not wait for what it starts.</summary>
    public bool Background { get; init; }

    /// <summary>The process that wrote the event. For the start of a program, it is that program's process.</summary>
    public long? ProcessId { get; init; }

    public long? ThreadId { get; init; }

    public long? ParentId { get; init; }

    internal bool Is(LogSource source, int id) => Source == source && Id == id;
}
