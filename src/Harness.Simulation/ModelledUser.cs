using Harness.Analysis.Logons;
using Harness.Analysis.Runs;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;
using MathNet.Numerics.Distributions;

namespace Harness.Simulation;

/// <summary>
/// One session on the model: it logs on, and then thinks and works, with the probe in between as an agent runs it.
/// </summary>
/// <param name="speed">The speed of the host in this run, as a factor.</param>
internal sealed class ModelledUser(Session launched, ModelPlan plan, VirtualHost host, double speed, Random random)
{
    /// <summary>The time of the standard probe on an idle current core.</summary>
    private const double ProbeMs = 700;

    /// <summary>Fixed work never takes exactly the same time.</summary>
    private const double Jitter = 0.05;

    private readonly List<LogonPhase> _phases = [];

    public Session Session { get; private set; } = launched;

    public List<Response> Responses { get; } = [];

    public List<StepTiming> Steps { get; } = [];

    /// <summary>It pauses when its step is done.</summary>
    public bool MustPause { get; set; }

    /// <summary>Is told of each response as it ends.</summary>
    public required Action<Response> Responded { get; init; }

    private bool MustLeave { get; set; }

    private bool IsPaused => Session.Pauses is [.., { ToMs: null }];

    public Logon? Logon(DateTimeOffset started) =>
        Session.LogonMs is { } ms
            ? new(Session.User, Session.Host, Session.Number, started.AddMilliseconds(Session.LaunchedMs), ms, _phases)
            : null;

    public IEnumerable<Demand> Live(BaselinePhase? baseline) =>
        LogOn().Concat(Measure(baseline)).Concat(Work(resumeWithin: null));

    /// <returns>What it does from now on. Nothing when it had not paused yet, and so just goes on.</returns>
    public IEnumerable<Demand> Resume(TimeSpan within)
    {
        MustPause = false;
        if (!IsPaused)
            return [];

        Session = Session with
        {
            Pauses = [.. Session.Pauses.SkipLast(1), Session.Pauses[^1] with { ToMs = host.NowMs }],
        };
        return Work(within);
    }

    public void Leave()
    {
        MustLeave = true;
        if (IsPaused)
            LogOff();
    }

    private void LogOff() => Session = Session with { End = SessionEnd.LoggedOff, EndedMs = host.NowMs };

    /// <summary>The work of a task on this host. Mitigations make its kernel time dearer.</summary>
    private Demand Cost(double ms, double kernelShare)
    {
        var mitigationFactor = 1 + (kernelShare * (plan.Model.KernelCost - 1));
        return new Demand(ms * mitigationFactor / speed, IsWork: true);
    }

    private double Vary(double ms) => ms * Math.Exp(Normal.Sample(random, 0, Jitter));

    private IEnumerable<Demand> LogOn()
    {
        var logon = plan.Model.Logon;
        var share = plan.Model.KernelShare;

        // Stage n lasts from marks[n] to marks[n + 1].
        var marks = new List<double> { 0 };
        Demand[] stages =
        [
            Demand.Wait(Vary(logon.Connect.TotalMilliseconds)),
            Cost(Vary(logon.Profile.TotalMilliseconds), share),
            Demand.Wait(Vary(logon.GroupPolicy.TotalMilliseconds)),
            Cost(Vary(logon.Registry.TotalMilliseconds), kernelShare: 1),
            Cost(Vary(logon.Shell.TotalMilliseconds), share),
        ];
        foreach (var stage in stages)
        {
            yield return stage;
            marks.Add(host.NowMs - Session.LaunchedMs);
        }

        RecordPhases(marks);
        EndLogon(connectedMs: Session.LaunchedMs + marks[1]);
    }

    private void RecordPhases(List<double> marks)
    {
        LogonPhase Phase(string name, int from, int to) => new(name, marks[to] - marks[from]) { StartMs = marks[from] };
        LogonPart Part(string name, int from) => new(name, marks[from + 1] - marks[from]) { StartMs = marks[from] };
        _phases.AddRange([
            Phase(PhaseNames.Connection, 0, 1),
            Phase(PhaseNames.UserProfile, 1, 2),
            Phase(PhaseNames.GroupPolicy, 2, 4) with
            {
                Parts = [Part(PolicyExtensions.Infrastructure, 2), Part(PolicyExtensions.RegistryPreferences, 3)],
            },
            Phase(PhaseNames.Shell, 4, 5),
        ]);
    }

    private void EndLogon(double connectedMs)
    {
        var limitMs = plan.LogonLimit.TotalMilliseconds;
        if (host.NowMs - connectedMs > limitMs)
        {
            Session = Session with
            {
                ConnectedMs = connectedMs,
                End = SessionEnd.TimedOut,
                EndedMs = connectedMs + limitMs,
                Detail = "its logon passed timeouts.session_start",
            };
            return;
        }

        Session = Session with { ConnectedMs = connectedMs, StartedMs = host.NowMs, ReadyMs = host.NowMs };
    }

    private IEnumerable<Demand> Measure(BaselinePhase? baseline)
    {
        if (baseline is not { Probes: > 0 })
            yield break;

        for (var i = 0; i < baseline.WarmUp + baseline.Probes; i++)
        {
            yield return Demand.Wait(baseline.Pause.TotalMilliseconds);
            foreach (var demand in Probe(i < baseline.WarmUp ? Phase.WarmUp : Phase.Baseline))
                yield return demand;
        }
    }

    private IEnumerable<Demand> Work(TimeSpan? resumeWithin)
    {
        var everyMs = plan.Probe.Every.TotalMilliseconds;
        var probeDue = host.NowMs + (everyMs * random.NextDouble());
        if (resumeWithin is { } within)
            yield return Demand.Wait(within.TotalMilliseconds * random.NextDouble());

        // Thinking and working take turns. A resumed user has just waited, and so begins with work.
        var thinksNext = resumeWithin is null;
        while (Session.End is null && !MustLeave && !MustPause)
        {
            if (thinksNext)
            {
                yield return Demand.Wait(AroundMean(plan.Model.Think.TotalMilliseconds));
            }
            else
            {
                var startMs = host.NowMs;
                var burstMs = Exponential.Sample(random, 1 / plan.Model.Work.TotalMilliseconds);
                yield return Cost(burstMs, plan.Model.KernelShare);
                Steps.Add(new StepTiming(startMs, Session.Number, EventKind.Step, "work", host.NowMs - startMs));
            }

            thinksNext = !thinksNext;

            if (host.NowMs < probeDue || MustLeave || MustPause)
                continue;

            foreach (var demand in Probe(Phase.Ramp))
                yield return demand;
            probeDue = host.NowMs + AroundMean(everyMs);
        }
        if (Session.End is not null)
            yield break;
        if (MustLeave)
            LogOff();
        else
            Session = Session with { Pauses = [.. Session.Pauses, new Pause(host.NowMs)] };
    }

    /// <summary>A random time from half of the mean to one and a half times the mean.</summary>
    private double AroundMean(double meanMs) => meanMs * (0.5 + random.NextDouble());

    private IEnumerable<Demand> Probe(Phase phase)
    {
        var startMs = host.NowMs;
        var limitMs = plan.Probe.Timeout.TotalMilliseconds;
        yield return Cost(Vary(ProbeMs * plan.Probe.Scale), plan.Model.KernelShare);

        var tookMs = host.NowMs - startMs;
        var outcome = tookMs > limitMs ? Outcome.TimedOut : Outcome.Ok;
        var response = new Response(startMs, Session.Number, Math.Min(limitMs, tookMs), phase, outcome);
        Responses.Add(response);
        if (phase == Phase.Ramp)
            Responded(response);
    }
}
