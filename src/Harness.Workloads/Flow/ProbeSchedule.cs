using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Workloads.Flow;

/// <summary>Decides when a session runs the probe: several times for the baseline, and then at random times.</summary>
internal sealed class ProbeSchedule(
    ProbeRound probe,
    TimeSpan every,
    Random random,
    ThinkTimes thinkTimes,
    IJournal journal
)
{
    private const double Never = double.PositiveInfinity;

    private double _dueMs = Never;

    public void MeasureBaseline(BaselinePhase baseline, CancellationToken logOff)
    {
        for (var i = 0; i < baseline.WarmUp + baseline.Probes && !logOff.IsCancellationRequested; i++)
        {
            thinkTimes.Wait(baseline.Pause, logOff);
            probe.Run(i < baseline.WarmUp ? EventKind.WarmUpResponse : EventKind.BaselineResponse);
        }

        journal.SendSoon();
    }

    /// <summary>The first probe falls anywhere within one interval, so that sessions do not probe in step.</summary>
    public void Start() => PlanNext(earliest: 0);

    public void Stop() => _dueMs = Never;

    public void RunIfDue()
    {
        if (journal.NowMs < _dueMs)
            return;

        probe.Run(EventKind.Response);
        PlanNext(earliest: 0.5);
    }

    /// <param name="earliest">In intervals from now. The probe falls within one interval after that.</param>
    private void PlanNext(double earliest)
    {
        var intervals = earliest + random.NextDouble();
        _dueMs = journal.NowMs + (every.TotalMilliseconds * intervals);
    }
}
