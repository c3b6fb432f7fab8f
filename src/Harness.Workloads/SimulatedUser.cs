using Harness.Protocol.Messages;
using Harness.Workloads.Desktops;
using Harness.Workloads.Flow;
using Harness.Workloads.Steps;

namespace Harness.Workloads;

/// <summary>Runs a workload in a loop on the calling thread, with the probe between its steps.</summary>
public sealed class SimulatedUser : IDisposable
{
    // The limits of the pause after a failure. Without one, a step that fails at once would take a whole CPU.
    // In a long one, an idle session would count as load.
    private const double ShortestPauseSeconds = 1;
    private const double LongestPauseSeconds = 30;

    private readonly SessionWork _work;
    private readonly IJournal _journal;
    private readonly HeldJournal _stepJournal;
    private readonly SessionFolder _folder;
    private readonly SessionResources _resources;
    private readonly ProbeRound _probe;
    private readonly ProbeSchedule _probeSchedule;
    private readonly PauseGate _pauseGate;
    private readonly ThinkTimes _thinkTimes;
    private readonly StepFlow _flow;
    private readonly SetupAndTeardown _setup;
    private readonly PlannedStep[] _steps;
    private readonly List<IStep> _runners;

    public SimulatedUser(SessionWork work, string user, IReadOnlyList<string> probeApplication, IJournal journal)
        : this(work, user, probeApplication, journal, WindowSystems.Open) { }

    internal SimulatedUser(
        SessionWork work,
        string user,
        IReadOnlyList<string> probeApplication,
        IJournal journal,
        Func<IWindowSystem> openWindowSystem
    )
    {
        _work = work;
        _journal = journal;
        _stepJournal = new HeldJournal(journal);
        var thinkRandom = new Random(work.Seed);

        // A stream of its own: how often the probe ran must not change the think times that the seed gives.
        var probeRandom = new Random(thinkRandom.Next());

        _folder = new SessionFolder(user, work);
        _resources = new SessionResources(work, _folder, _stepJournal, openWindowSystem);
        _resources.BrowserStarted += () => BrowserStarted?.Invoke();
        _thinkTimes = new ThinkTimes(thinkRandom, work.ProgressEvery, _resources, _stepJournal);

        _probe = new ProbeRound(work.Probe, probeApplication, _folder, journal, _resources.WindowSystem);
        _probeSchedule = new ProbeSchedule(_probe, work.Probe.Every, probeRandom, _thinkTimes, journal);
        _pauseGate = new PauseGate(work, probeRandom, _probeSchedule, _thinkTimes, journal);

        var runner = new StepRunner(_resources, _folder.Values, _thinkTimes, _stepJournal);
        _flow = new StepFlow(work, _folder.Values, runner, _stepJournal);

        var setupSteps = PlannedStep.Plan(work.Workload.Setup ?? [], "setup ", _resources);
        var teardownSteps = PlannedStep.Plan(work.Workload.Teardown ?? [], "teardown ", _resources);
        _steps = PlannedStep.Plan(work.Workload.Steps, "step ", _resources);
        _setup = new SetupAndTeardown(setupSteps, teardownSteps, _flow, _resources);
        var all = setupSteps.Concat(_steps).Concat(teardownSteps).SelectMany(step => step.WithInner());
        _runners = [.. all.Select(step => step.Runner).OfType<IStep>()];
    }

    /// <summary>Raised between steps, on the workload's thread.</summary>
    public event Action? BetweenSteps;

    public event Action? BrowserStarted;

    internal event Action? LoopEnded;

    public PauseOrder PauseOrder { get; init; } = new();

    public string ProbeVersion => _probe.Version;

    public long HeldBytes => _runners.Sum(runner => (runner as MemoryStep)?.Held ?? 0);

    public void Run(CancellationToken logOff)
    {
        var hasShell = _work.ShellLimit is not { } limit || WaitForShell(limit, logOff);
        if (!hasShell)
            return;

        var context = new StepContext(logOff);
        _resources.ForScripts = new(ThinkAndProbe, logOff);
        try
        {
            SetUp(context);
            ReportReady();
            if (_work.Baseline is { } baseline)
                _probeSchedule.MeasureBaseline(baseline, logOff);

            _probeSchedule.Start();
            Loop(context);
        }
        finally
        {
            _probeSchedule.Stop();
            _setup.TearDown(context);
        }
    }

    /// <summary>
    /// Each step once, with short think times and no probe. A step that a failure cuts off is recorded as a fact.
    /// </summary>
    public void RunOnce(Action<string> beforeEach, CancellationToken stop)
    {
        void ThinkBriefly(TimeSpan length, CancellationToken cancel) =>
            _thinkTimes.Wait(ThinkTimes.InTrial(length), cancel);

        _resources.ForScripts = new(ThinkBriefly, stop);
        new TrialRun(_steps, _flow, _setup, _journal).Run(beforeEach, stop);
    }

    public void Dispose()
    {
        foreach (var runner in _runners.OfType<IDisposable>())
            Timing.Succeeds(runner.Dispose);

        _resources.Dispose();
        _folder.Dispose();
    }

    private void Loop(StepContext context)
    {
        var logOff = context.Cancel;
        var looping = context with
        {
            Before = _ => _pauseGate.Obey(PauseOrder, logOff),
            After = step => AfterStep(step, logOff),
        };
        var next = _work.FirstStep;
        var failed = next;
        while (!logOff.IsCancellationRequested)
        {
            if (!_setup.IsDone)
            {
                PauseAfterFailure(failed, logOff);
                SetUp(context);
                continue;
            }

            var result = _flow.Run(_steps[next], looping);
            var following = next + 1;
            if (result.Failure is not null)
            {
                _setup.Undo(result, context);
                failed = next;
                following = NextEntryAfter(failed);
            }

            next = following % _steps.Length;
            if (next == 0)
            {
                _folder.Values.BeginNextLoop();
                LoopEnded?.Invoke();
            }
        }
    }

    /// <returns>
    /// The index of the next step at which the loop can be entered; the number of steps if there is none.
    /// </returns>
    private int NextEntryAfter(int failed)
    {
        var index = Array.FindIndex(_steps, failed + 1, planned => planned.Step.Entry);
        return index < 0 ? _steps.Length : index;
    }

    private void SetUp(StepContext context)
    {
        _setup.SetUp(context);
        if (_setup.IsDone)
            _stepJournal.Release();
        else
            _stepJournal.Hold();
    }

    /// <summary>Pauses about as long as the next think step would.</summary>
    private void PauseAfterFailure(int failed, CancellationToken logOff)
    {
        var following = _steps.Skip(failed).Concat(_steps).SelectMany(step => step.WithInner());
        var nextThink = following.First(planned => planned.Step.Think is not null).Step.Think!;
        var drawn = _thinkTimes.Draw(nextThink);
        var seconds = Math.Clamp(drawn.TotalSeconds, ShortestPauseSeconds, LongestPauseSeconds);

        ThinkAndProbe(TimeSpan.FromSeconds(seconds), logOff);
        _pauseGate.Obey(PauseOrder, logOff);
    }

    private void AfterStep(PlannedStep step, CancellationToken logOff)
    {
        BetweenSteps?.Invoke();

        // The probe's editor takes the focus, which would close a menu that the next step needs.
        if (!_probe.UsesDesktop || step.Runner is null)
            ProbeIfDue(logOff);
    }

    private void ThinkAndProbe(TimeSpan length, CancellationToken cancel)
    {
        _thinkTimes.Wait(length, cancel);
        ProbeIfDue(cancel);
    }

    private void ReportReady()
    {
        // With the same time as its start, so that a session that starts paused is never counted as load.
        var readyMs = _journal.NowMs;
        if (PauseOrder.UntilResumed is not null)
            _pauseGate.ReportPaused(readyMs);

        _journal.Record(new AgentEvent(EventKind.Ready, readyMs));
        _journal.SendSoon();
    }

    private void ProbeIfDue(CancellationToken logOff)
    {
        // A session whose setup has failed is not load, so it gives no responses either.
        if (!_stepJournal.IsHolding && !logOff.IsCancellationRequested)
            _probeSchedule.RunIfDue();
    }

    private bool WaitForShell(TimeSpan limit, CancellationToken logOff) =>
        new ShellWait(_resources.WindowSystem, _folder, _journal).Run(limit, logOff);
}
