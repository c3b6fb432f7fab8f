using Harness.Protocol.Messages;

namespace Harness.Launching.Remote;

// What a controller and a launcher say to each other. The controller always asks. Times are on the launcher's
// monotonic clock, so that no time of day matters.

/// <summary>Takes a launcher for a run. It stays taken while it is asked for news within each lease.</summary>
internal sealed record Booking(string Run, Target Target, TimeSpan ConnectLimit, TimeSpan Lease);

/// <param name="Password">Sealed for one launcher.</param>
internal sealed record SealedAccount(string Name, byte[]? Password);

/// <summary>Has a launcher ask the broker about one account.</summary>
internal sealed record EnquiryRequest(string Run, SealedAccount Account);

/// <summary>Every order that has had no answer yet. Getting one twice does no harm.</summary>
/// <param name="Heard">The number of the last notice that arrived.</param>
internal sealed record Orders(
    string Run,
    long Heard,
    IReadOnlyList<OpenOrder> Open,
    IReadOnlyList<CloseOrder> Close,
    SealedSettings? Settings,
    bool Monitor
)
{
    /// <summary>The ids of the orders whose logons have succeeded.</summary>
    public IReadOnlyList<int> LoggedOn { get; init; } = [];
}

/// <param name="Id">The id of this order. A session whose order was missed is ordered again, under another id.</param>
/// <param name="UntilMs">After this time the order counts as missed, since it would upset the ramp's pace.</param>
internal sealed record OpenOrder(int Id, int Session, SealedAccount Account, double UntilMs, bool KeepsScreen = false);

internal sealed record CloseOrder(int Id, TimeSpan Limit, bool HasLoggedOff = false);

/// <param name="Offset">Where the wanted part of the PNG begins, in bytes.</param>
internal sealed record ScreenRequest(string Run, int Id, int Offset);

/// <summary>A picture comes in parts, since NATS takes 1 MB in a message.</summary>
/// <param name="Total">The size of the whole PNG; 0 when there is none.</param>
internal sealed record ScreenPart(int Total, byte[] Bytes)
{
    public const int MostBytes = 256 * 1024;
}

/// <summary>How agents on the launcher reach the controller.</summary>
internal sealed record SealedSettings(string Address, string Pin, byte[] Key);

/// <summary>A launcher's reply to <see cref="Orders"/>.</summary>
/// <param name="Excuses">By order: why a logon that timed out now would not be the host's doing.</param>
internal sealed record OrdersReply(double ClockMs, IReadOnlyList<Notice> Notices, Dictionary<int, ClientExit> Excuses);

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

/// <summary>Something that happened to the session of one order.</summary>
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

/// <summary>The envelope of every reply: either a value, or why the request failed.</summary>
internal sealed record Answer<T>(
    T? Value,
    string? Problem = null,
    bool MayPass = false,
    bool EndangersAccounts = false
);
