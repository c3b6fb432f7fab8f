using Harness.Control.Live;
using Harness.Control.Scenarios;
using Harness.Launching;
using Harness.Protocol.Messages;

namespace Harness.Control.Ingest;

/// <summary>
/// Hears the monitors between runs, and stores nothing. An agent left over from an earlier run is turned away, and so
/// logs off.
/// </summary>
internal sealed class IdleMonitorRegistry(Scenario scenario, RunClock clock) : IAgentHandler
{
    private readonly Dictionary<string, MonitorState> _monitors = [];

    public Assignment? CheckIn(CheckIn hello)
    {
        if (hello.Role != AgentRole.Monitor)
            return null;

        lock (_monitors)
            _monitors.TryAdd(hello.Agent, new MonitorState(hello.Machine));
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
            if (!_monitors.TryGetValue(batch.Agent, out var monitor))
                return null;

            foreach (var happened in batch.Events)
            {
                if (happened is { Kind: EventKind.Fact, Name: { } name, Detail: { } text })
                    monitor.Facts[name] = text;
            }

            var cpu = batch.Events.LastOrDefault(happened =>
                happened is { Kind: EventKind.Counter, Name: Metrics.Cpu }
            );
            if (cpu is not null)
            {
                // A monitor lists its users again with each sample of its counters.
                var logons = batch.Events.Where(happened => happened.Kind == EventKind.LoggedOn);
                monitor.Cpu.Add((clock.NowMs, cpu.Value));
                monitor.Users = [.. logons.Select(logon => Account.UserOf(logon.Name ?? ""))];
            }
        }

        return new Receipt(batch.First + batch.Events.Count, LogOff: false);
    }

    /// <summary>
    /// The hosts that are reporting now. One that went down for a restart drops out after a few heartbeats.
    /// </summary>
    /// <param name="overMs">How far back to average their CPU.</param>
    public IReadOnlyList<Host> Hosts(double overMs)
    {
        var silenceMs = SessionActivity.SilenceMs(scenario.Controller.Heartbeat);
        var recentMs = clock.NowMs - silenceMs;
        lock (_monitors)
        {
            var reporting = _monitors
                .Values.Where(monitor => monitor.Cpu is [.., var last] && last.AtMs >= recentMs)
                .DistinctBy(monitor => monitor.Machine);
            return [.. reporting.Select(monitor => Describe(monitor, overMs))];
        }
    }

    private static Host Describe(MonitorState monitor, double overMs)
    {
        var sinceMs = monitor.Cpu[^1].AtMs - overMs;
        var meanCpu = monitor.Cpu.Where(sample => sample.AtMs >= sinceMs).Average(sample => sample.Percent);
        return new Host(monitor.Machine, meanCpu, monitor.Users, monitor.Facts.ToDictionary());
    }

    public sealed record Host(
        string Name,
        double CpuPercent,
        IReadOnlyList<string> Users,
        IReadOnlyDictionary<string, string> Facts
    );

    private sealed record MonitorState(string Machine)
    {
        public List<(double AtMs, double Percent)> Cpu { get; } = [];

        public IReadOnlyList<string> Users { get; set; } = [];

        public Dictionary<string, string> Facts { get; } = [];
    }
}
