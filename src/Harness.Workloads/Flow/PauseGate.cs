using Harness.Protocol.Messages;

namespace Harness.Workloads.Flow;

/// <summary>Holds a session between two steps for as long as the controller wants it to pause.</summary>
/// <param name="random">Spreads the sessions that resume together.</param>
internal sealed class PauseGate(
    SessionWork work,
    Random random,
    ProbeSchedule probes,
    ThinkTimes thinkTimes,
    IJournal journal
)
{
    private bool _isPaused;

    public void ReportPaused(double atMs)
    {
        if (!_isPaused)
            journal.Record(new AgentEvent(EventKind.Paused, atMs));

        _isPaused = true;
    }

    /// <summary>Returns at once unless the session is to pause.</summary>
    public void Obey(PauseOrder order, CancellationToken logOff)
    {
        while ((_isPaused || order.UntilResumed is not null) && !logOff.IsCancellationRequested)
            WaitUntilResumed(order, logOff);
    }

    /// <summary>It goes on reporting progress, so that a paused session that freezes is still noticed.</summary>
    private void WaitUntilResumed(PauseOrder order, CancellationToken logOff)
    {
        ReportPaused(journal.NowMs);
        while (order.UntilResumed is { } resumed && !logOff.IsCancellationRequested)
        {
            using var wake = CancellationTokenSource.CreateLinkedTokenSource(resumed, logOff);
            thinkTimes.Wait(work.ProgressEvery, wake.Token);
        }

        if (logOff.IsCancellationRequested)
            return;

        _isPaused = false;
        journal.Record(new AgentEvent(EventKind.Resumed, journal.NowMs));
        probes.Start();
        thinkTimes.Wait(work.ResumeWithin * random.NextDouble(), logOff);
    }
}
