using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Events;
using Harness.Protocol.Messages;

namespace Harness.Control.Storage;

/// <summary>The Windows events that a run's monitors sent, read as those of a saved log are.</summary>
internal sealed class MonitoredLogs
{
    private readonly List<LogEvent> _events = [];
    private readonly HashSet<string> _unreadableLogs = [];

    public void Add(string machine, AgentEvent sent)
    {
        if (sent.Outcome != Outcome.Ok)
            _unreadableLogs.Add($"{sent.Name} on {machine} ({sent.Detail?.TrimEnd('.')})");
        else if (EventXml.TryRead(sent.Detail ?? "", out var happened) && happened is not null)
            _events.Add(happened);
    }

    public IEnumerable<Import> AsImports()
    {
        if (_events.Count == 0 && _unreadableLogs.Count == 0)
            return [];

        var import = new Import("the monitors' logs", Import.EventLog)
        {
            Rows = _events.Count,
            Events = _events,
            Findings = _unreadableLogs.Count == 0 ? [] : [UnreadableLogs()],
        };
        return [import];
    }

    private Finding UnreadableLogs() =>
        Finding.Info(
            "log-unreadable",
            $"A monitor could not read {Say.List(_unreadableLogs, most: 3)}.",
            "Run the monitor as SYSTEM, or as a member of Event Log Readers (S-1-5-32-573), and enable that log."
        );
}
