using Harness.Protocol.Messages;

namespace Harness.Workloads.Flow;

/// <summary>
/// Keeps back the signs of progress of a session whose setup has failed.
/// It does no work, so it must fall silent and leave the load, however well the first steps of each new try go.
/// Failures always pass.
/// </summary>
internal sealed class HeldJournal(IJournal journal) : IJournal
{
    private List<AgentEvent>? _held;

    public double NowMs => journal.NowMs;

    public bool IsHolding => _held is not null;

    /// <summary>What was held before is dropped.</summary>
    public void Hold() => _held = [];

    public void Release()
    {
        _held?.ForEach(journal.Record);
        _held = null;
    }

    public void Record(AgentEvent happened)
    {
        if (_held is not null && happened.Outcome == Outcome.Ok)
            _held.Add(happened);
        else
            journal.Record(happened);
    }

    public void SendSoon() => journal.SendSoon();

    public bool Sleep(TimeSpan length, CancellationToken cancel) => journal.Sleep(length, cancel);

    public string? Keep(string picture) => journal.Keep(picture);
}
