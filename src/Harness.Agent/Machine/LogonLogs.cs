using System.Diagnostics.Eventing.Reader;
using System.Runtime.Versioning;
using Harness.Protocol.Messages;
using Harness.Protocol.Windows;
using Harness.Workloads;

namespace Harness.Agent.Machine;

/// <summary>Passes on the events of logons as they are written, since a busy host's logs wrap within minutes.</summary>
[SupportedOSPlatform("windows")]
internal sealed class LogonLogs : IDisposable
{
    private readonly IJournal _journal;
    private readonly List<EventLogWatcher> _watchers = [];

    public LogonLogs(IJournal journal)
    {
        _journal = journal;
        foreach (var log in LogonLog.All)
            RecordIfFails(log, () => Subscribe(log));
    }

    public void Dispose() => _watchers.ForEach(watcher => watcher.Dispose());

    private void Subscribe(LogonLog log)
    {
        var query = new EventLogQuery(log.Channel, PathType.LogName, LogonEventText.Query(log));
        var watcher = new EventLogWatcher(query, bookmark: null, readExistingEvents: true);
        _watchers.Add(watcher);

        watcher.EventRecordWritten += (_, written) => RecordIfFails(log, () => PassOn(log, written));
        watcher.Enabled = true;
    }

    private void PassOn(LogonLog log, EventRecordWrittenEventArgs written)
    {
        using var record = written.EventRecord;
        if (record is null)
            RecordFailure(log, written.EventException);
        else if (LogonEventText.ToSend(log, record.ToXml()) is { } xml)
            _journal.Record(new AgentEvent(EventKind.LogEvent, _journal.NowMs, log.Channel, Detail: xml));
    }

    private void RecordIfFails(LogonLog log, Action action)
    {
        try
        {
            action();
        }
        catch (Exception error)
            when (error is EventLogException or UnauthorizedAccessException or EntryPointNotFoundException)
        {
            RecordFailure(log, error);
        }
    }

    private void RecordFailure(LogonLog log, Exception error)
    {
        var failure = new AgentEvent(EventKind.LogEvent, _journal.NowMs, log.Channel, Outcome: Outcome.Failed);
        _journal.Record(failure with { Detail = error.Message });
    }
}
