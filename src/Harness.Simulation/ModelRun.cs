using System.Diagnostics;
using Harness.Analysis;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Analysis.Runs;
using Harness.Analysis.Steering;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Simulation;

/// <summary>What the model needs of a scenario.</summary>
/// <param name="LogonLimit">From the connection to the end of the logon.</param>
public sealed record ModelPlan(
    ModelSettings Model,
    Scheduler Scheduler,
    Ramp Ramp,
    Probe Probe,
    BaselinePhase Baseline,
    TimeSpan LogonLimit,
    RunSetup Setup,
    int Seed
);

/// <summary>A run on the modelled host, through the same phases as a real one.</summary>
public sealed class ModelRun(
    ModelPlan plan,
    DateTimeOffset started,
    Func<Run, bool> isPastSaturation,
    CancellationToken cancel
)
{
    private const double SampleEveryMs = 20_000;
    private const double TickMs = 250;

    /// <summary>
    /// Looking for saturation analyses the whole run, so it waits until the load has grown by one in this many.
    /// </summary>
    private const int LoadStepsBetweenLooks = 50;

    private const int LooksInHold = 10;
    private const int ResponsesForThreshold = 15;

    /// <summary>A session makes progress after this share of the time at which it would count as silent.</summary>
    private const double ProgressShare = 0.95;

    private readonly VirtualHost _host = new(plan.Model, plan.Scheduler);
    private readonly Random _seeds = new(plan.Seed);
    private readonly List<ModelledUser> _users = [];
    private readonly List<Sample> _samples = [];
    private readonly List<Response> _responses = [];
    private readonly double _speed = BootSpeed.Of(plan.Model, plan.Seed);
    private Timeline _timeline = new();
    private double? _thresholdMs;

    public Run Simulate()
    {
        _host.Start(Sampler(), vm: 0);
        var end = Steer();

        _timeline = _timeline with { DrainMs = _host.NowMs };
        _users.ForEach(user => user.Leave());
        while (_users.Exists(user => user.Session.End is null))
            RunUntil(_host.NowMs + TickMs);
        _timeline = _timeline with { End = end };

        var logons = new Import("the model's logons", "model")
        {
            Simulated = true,
            Logons = [.. _users.Select(user => user.Logon(started)).OfType<Logon>()],
        };
        return SoFar() with
        {
            Steps = [.. _users.SelectMany(user => user.Steps)],
            Samples = _samples,
            Machines = [.. Machines()],
            Imports = new ImportSet([logons]),
        };
    }

    private RunEnd Steer()
    {
        var machine = TestMachine.For(plan.Setup, plan.Ramp);
        var isSaturated = false;
        while (true)
        {
            var snapshot = new TestSnapshot(_users.ConvertAll(user => user.Session), IsBaselineDone(), isSaturated)
            {
                Responses = _responses,
                ThresholdMs = DwellThresholdMs(),
            };
            var (command, next) = machine.Next(_host.NowMs, snapshot);
            machine = next;

            switch (command)
            {
                case TestCommand.Launch launch:
                    Launch(_users.Count == 0 ? plan.Baseline : null, launch.StartsPaused);
                    break;
                case TestCommand.Adjust adjust:
                    Adjust(adjust);
                    break;
                case TestCommand.Record record:
                    _timeline = _timeline with { Dwell = record.Course };
                    break;
                case TestCommand.Wait { UntilMs: { } untilMs }:
                    RunUntil(Math.Min(untilMs, NextLookInHoldMs()));
                    isSaturated = machine.StopsEarly && IsTimeToLook() && isPastSaturation(SoFar());
                    break;
                case TestCommand.Wait:
                    RunUntil(_host.NowMs + TickMs);
                    break;
                case TestCommand.Begin { Phase: Phase.Ramp }:
                    _timeline = _timeline with { RampMs = _host.NowMs };
                    break;
                case TestCommand.Begin { Phase: Phase.Hold }:
                    _timeline = _timeline with { HoldMs = _host.NowMs };
                    break;
                case TestCommand.End end:
                    return end.How;
                default:
                    throw new UnreachableException($"The model cannot carry out {command}.");
            }
        }
    }

    private bool IsBaselineDone()
    {
        if (_users.Count == 0)
            return false;

        var first = _users[0];
        var isLoggingOn = first.Session is { ReadyMs: null, End: null };
        if (isLoggingOn)
            return false;

        return _timeline.RampMs is not null
            || first.Responses.Count(response => response.Phase == Phase.Baseline) >= plan.Baseline.Probes;
    }

    /// <summary>
    /// Without a baseline phase, the threshold rests on the first responses, and there have to be enough of those.
    /// </summary>
    private double? DwellThresholdMs()
    {
        if (_thresholdMs is not null || plan.Setup.Dwell is null || _timeline.RampMs is null)
            return _thresholdMs;
        if (plan.Baseline.Probes > 0 || _responses.Count >= ResponsesForThreshold)
            _thresholdMs = RunAnalysis.Estimate(SoFar()).ThresholdMs;
        return _thresholdMs;
    }

    private void Adjust(TestCommand.Adjust adjust)
    {
        foreach (var number in adjust.Pause)
            _users[number - 1].MustPause = true;
        foreach (var number in adjust.Resume)
            _host.Start(_users[number - 1].Resume(plan.Setup.Dwell!.ResumeWithin), VmOf(number));
    }

    private int VmOf(int session) => (session - 1) % plan.Model.Vms;

    private double NextLookInHoldMs() =>
        _timeline.HoldMs is null || plan.Setup.Dwell is not null
            ? double.PositiveInfinity
            : _host.NowMs + Math.Max(TickMs, plan.Ramp.Hold.TotalMilliseconds / LooksInHold);

    private bool IsTimeToLook()
    {
        var nextLoad = _users.Count + 1;
        var loadsBetweenLooks = 1 + (nextLoad / LoadStepsBetweenLooks);
        return _timeline.HoldMs is not null || nextLoad % loadsBetweenLooks == 0;
    }

    private void Launch(BaselinePhase? baseline, bool startsPaused)
    {
        var number = _users.Count + 1;
        var vm = VmOf(number);
        var session = new Session(number, $"user{number:000}", "model", _host.NowMs, _host.NowMs)
        {
            Host = _host.VmName(vm),
        };
        var user = new ModelledUser(session, plan, _host, _speed, new Random(_seeds.Next()))
        {
            MustPause = startsPaused,
            Responded = _responses.Add,
        };

        _users.Add(user);
        _host.Start(user.Live(baseline), vm);
    }

    private void RunUntil(double ms)
    {
        cancel.ThrowIfCancellationRequested();
        _host.RunUntil(ms);
    }

    private IEnumerable<Demand> Sampler()
    {
        while (true)
        {
            yield return Demand.Wait(SampleEveryMs);
            cancel.ThrowIfCancellationRequested();
            _samples.AddRange(_host.Sample());
            if (plan.Model.Memory is { } memory)
            {
                var users = _users.Count(user => user.Session is { ReadyMs: not null, End: null });
                _samples.AddRange(memory.Sample(_host.NowMs, plan.Model.Vms, users));
            }
        }
    }

    private Run SoFar() =>
        new()
        {
            Name = "model",
            Started = started,
            Simulated = true,
            Setup = plan.Setup,
            Timeline = _timeline with { EndMs = _host.NowMs },
            Sessions = [.. _users.Select(user => user.Session with { ProgressMs = [.. Progress(user.Session)] })],
            Responses = [.. _users.SelectMany(user => user.Responses)],
        };

    /// <summary>A modelled session is slow at worst, and never freezes.</summary>
    private IEnumerable<double> Progress(Session session)
    {
        var everyMs = ProgressShare * plan.Setup.Limits.SilentAfter.TotalMilliseconds;
        for (var ms = session.ReadyMs + everyMs; ms < (session.EndedMs ?? _host.NowMs); ms += everyMs)
            yield return ms.Value;
    }

    private IEnumerable<Machine> Machines()
    {
        var model = plan.Model;
        var guest = new Dictionary<string, string>
        {
            [Facts.Cpus] = $"{model.Vcpus}",
            [Facts.Mitigation + "cost of kernel time"] = $"x{model.KernelCost}",
        };
        var host = new Dictionary<string, string>
        {
            [Facts.Cores] = $"{model.Cores}",
            [Facts.Cpus] = $"{model.LogicalCpus(plan.Scheduler)}",
            [Facts.Vcpus] = $"{model.Vms * model.Vcpus}",
            [Facts.VmLayout] = $"{model.Vms} x {model.Vcpus} vCPU",
            [Facts.ConfiguredScheduler] = Say.Word(plan.Scheduler),
            [Facts.EffectiveScheduler] = Say.Word(plan.Scheduler),
        };
        if (model.Memory is { } memory)
            host[Facts.MemoryMb] = $"{memory.HostMb:0}";
        return Enumerable
            .Range(0, model.Vms)
            .Select(vm => new Machine(_host.VmName(vm), MachineRole.SessionHost, 0, guest))
            .Append(new Machine(VirtualHost.Name, MachineRole.PhysicalHost, 0, host));
    }
}
