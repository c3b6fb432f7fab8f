using System.Diagnostics;
using Harness.Protocol.Messages;
using Harness.Workloads;

namespace Harness.Agent;

/// <summary>For work on this machine, with no controller to send it to.</summary>
internal sealed class ConsoleJournal(Action<AgentEvent> show) : IJournal
{
    private readonly long _origin = Stopwatch.GetTimestamp();

    public double NowMs => Stopwatch.GetElapsedTime(_origin).TotalMilliseconds;

    public void Record(AgentEvent happened) => show(happened);

    public void SendSoon() { }

    public string? Keep(string picture)
    {
        var name = $"failure-{DateTime.Now:yyyyMMdd-HHmmss-fff}.png";
        return new FileInfo(picture).CopyTo(name).FullName;
    }
}
