using Harness.Protocol.Messages;

namespace Harness.Workloads;

/// <summary>Where a session writes down what it did, and the monotonic clock that it does so by.</summary>
public interface IJournal
{
    double NowMs { get; }

    void Record(AgentEvent happened);

    /// <summary>The controller is waiting for what was just recorded.</summary>
    void SendSoon();

    /// <summary>Lets time pass on this clock.</summary>
    /// <returns>Whether it was cancelled.</returns>
    bool Sleep(TimeSpan length, CancellationToken cancel) => cancel.WaitHandle.WaitOne(length);

    /// <summary>Puts a picture where the tester will find it.</summary>
    /// <returns>Where that is; null when it could not be kept.</returns>
    string? Keep(string picture) => null;
}
