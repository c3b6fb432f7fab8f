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
    private readonly List<EventLogWatcher> _watchers = [];

    public LogonLogs(IJournal journal)
    {
        foreach (var log in LogonLog.All)
        {
            void Fail(Exception error) =>
                journal.Record(
                    new AgentEvent(
                        EventKind.LogEvent,
                        journal.NowMs,
                        log.Channel,
                        Outcome: Outcome.Failed,
                        Detail: error.Message
                    )
                );
            void Guarded(Action action)
            {
                try
                {
                    action();
                }
                catch (Exception error)
                    when (error is EventLogException or UnauthorizedAccessException or EntryPointNotFoundException)
                {
                    Fail(error);
                }
            }
            Guarded(() =>
            {
                _watchers.Add(
                    new EventLogWatcher(
                        new EventLogQuery(log.Channel, PathType.LogName, LogonEventText.Query(log)),
                        bookmark: null,
                        readExistingEvents: true
                    )
                );
                _watchers[^1].EventRecordWritten += (_, written) =>
                    Guarded(() =>
                    {
                        using var record = written.EventRecord;
                        if (record is null)
                            Fail(written.EventException);
                        else if (LogonEventText.ToSend(log, record.ToXml()) is { } xml)
                            journal.Record(new AgentEvent(EventKind.LogEvent, journal.NowMs, log.Channel, Detail: xml));
                    });
                _watchers[^1].Enabled = true;
            });
        }
    }

    public void Dispose() => _watchers.ForEach(watcher => watcher.Dispose());
}
