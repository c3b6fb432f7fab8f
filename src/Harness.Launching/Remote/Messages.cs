using Harness.Protocol.Messages;

namespace Harness.Launching.Remote;

// What a controller and a launcher say to each other. The controller always asks. Times are on the launcher's
// monotonic clock, so that no time of day matters.

/// <summary>Takes a launcher for a run. It stays taken while it is asked for news within each lease.</summary>
internal sealed record Booking(string Run, Target Target, TimeSpan ConnectLimit, TimeSpan Lease);

/// <param name="Password">Sealed for one launcher.</param>
internal sealed record SealedAccount(string Name, byte[]? Password);

internal sealed record Question(string Run, SealedAccount Account);

/// <summary>Every order that has had no answer yet. Getting one twice does no harm.</summary>
/// <param name="Heard">The number of the last notice that arrived.</param>
internal sealed record Orders(
    string Run,
    long Heard,
    IReadOnlyList<Opening> Open,
    IReadOnlyList<Closing> Close,
    SealedSettings? Settings,
    bool Monitor
);

/// <param name="Id">Of this order, where <paramref name="Session"/> may be ordered again after it was missed.</param>
/// <param name="UntilMs">Later, the launch would fall out of the ramp's pace, and is missed.</param>
internal sealed record Opening(int Id, int Session, SealedAccount Account, double UntilMs);

internal sealed record Closing(int Id, TimeSpan Limit);

/// <summary>How agents on the launcher reach the controller.</summary>
internal sealed record SealedSettings(string Address, string Pin, byte[] Key);

/// <param name="Excuses">By order: why a logon that timed out now would not be the host's doing.</param>
internal sealed record News(double ClockMs, IReadOnlyList<Notice> Notices, Dictionary<int, ClientExit> Excuses);

internal enum NoticeKind
{
    Missed,
    Opened,
    Started,
    Connected,
    Measured,
    Exited,
    Closed,
}

internal sealed record Notice(int Id, NoticeKind Kind)
{
    public long Number { get; init; }

    public double AtMs { get; init; }

    public bool TellsConnected { get; init; }

    public bool EndsWithSession { get; init; }

    public AgentEvent? Measured { get; init; }

    public ClientExit? Exit { get; init; }

    public string? Problem { get; init; }
}

internal sealed record Answer<T>(
    T? Value,
    string? Problem = null,
    bool MayPass = false,
    bool EndangersAccounts = false
);
