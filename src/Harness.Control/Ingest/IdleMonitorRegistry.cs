using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>Hears the monitors between runs, and stores nothing. An agent left over from an earlier run is turned away, and so logs off.</summary>
internal sealed class IdleMonitorRegistry(Scenario scenario, RunClock clock) : IAgentHandler
{
    private readonly Dictionary<string, Heard> _monitors = [];

    public Assignment? CheckIn(CheckIn hello)
    {
        if (hello.Role != AgentRole.Monitor)
            return null;
        lock (_monitors)
            _monitors.TryAdd(hello.Agent, new Heard(hello.Machine));
        return new Assignment(
            scenario.Controller.Heartbeat,
            scenario.Controller.PatienceWith(scenario.Target),
            Work: null,
            ListUsers: true
        );
    }

    public Receipt? Receive(EventBatch batch)
    {
        lock (_monitors)
        {
            if (!_monitors.TryGetValue(batch.Agent, out var heard))
                return null;
            foreach (var happened in batch.Events)
            {
                if (happened is { Kind: EventKind.Fact, Name: { } name, Detail: { } text })
                    heard.Facts[name] = text;
            }
            if (
                batch.Events.LastOrDefault(happened => happened is { Kind: EventKind.Counter, Name: Metrics.Cpu }) is
                { } cpu
            )
            {
                heard.Cpu.Add((clock.NowMs, cpu.Value));
                heard.Users =
                [
                    .. batch
                        .Events.Where(happened => happened.Kind == EventKind.LoggedOn)
                        .Select(happened => Account.UserOf(happened.Name ?? "")),
                ];
            }
        }
        return new Receipt(batch.First + batch.Events.Count, LogOff: false);
    }

    /// <summary>The hosts that are reporting now. One that went down for a restart drops out after a few heartbeats.</summary>
    /// <param name="overMs">How far back to average their CPU.</param>
    public IReadOnlyList<Host> Hosts(double overMs)
    {
        var recentMs = clock.NowMs - Math.Max(3000, 3 * scenario.Controller.Heartbeat.TotalMilliseconds);
        lock (_monitors)
        {
            return
            [
                .. _monitors
                    .Values.Where(heard => heard.Cpu is [.., var last] && last.AtMs >= recentMs)
                    .DistinctBy(heard => heard.Machine)
                    .Select(heard => new Host(
                        heard.Machine,
                        heard
                            .Cpu.Where(sample => sample.AtMs >= heard.Cpu[^1].AtMs - overMs)
                            .Average(sample => sample.Percent),
                        heard.Users,
                        heard.Facts.ToDictionary()
                    )),
            ];
        }
    }

    public sealed record Host(
        string Name,
        double CpuPercent,
        IReadOnlyList<string> Users,
        IReadOnlyDictionary<string, string> Facts
    );

    private sealed record Heard(string Machine)
    {
        public List<(double AtMs, double Percent)> Cpu { get; } = [];

        public IReadOnlyList<string> Users { get; set; } = [];

        public Dictionary<string, string> Facts { get; } = [];
    }
}
