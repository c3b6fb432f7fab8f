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
)
{
    /// <summary>The orders whose logons have succeeded.</summary>
    public IReadOnlyList<int> LoggedOn { get; init; } = [];
}

/// <param name="Id">Of this order, where <paramref name="Session"/> may be ordered again after it was missed.</param>
/// <param name="UntilMs">Later, the launch would fall out of the ramp's pace, and is missed.</param>
internal sealed record Opening(int Id, int Session, SealedAccount Account, double UntilMs, bool KeepsScreen = false);

internal sealed record Closing(int Id, TimeSpan Limit, bool HasLoggedOff = false);

/// <param name="Offset">Of the part that is wanted, in bytes.</param>
internal sealed record ScreenRequest(string Run, int Id, int Offset);

/// <summary>A picture comes in parts, since NATS takes 1 MB in a message.</summary>
/// <param name="Total">The size of the whole PNG; 0 when there is none.</param>
internal sealed record ScreenPart(int Total, byte[] Bytes)
{
    public const int MostBytes = 256 << 10;
}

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

    public string? LastWords { get; init; }
}

internal sealed record Answer<T>(
    T? Value,
    string? Problem = null,
    bool MayPass = false,
    bool EndangersAccounts = false
);
