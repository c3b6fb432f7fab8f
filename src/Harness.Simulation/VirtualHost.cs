using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Simulation;

/// <summary>What an actor does next: work on its VM, or wait.</summary>
internal readonly record struct Demand(double Ms, bool IsWork)
{
    public static Demand Wait(double ms) => new(ms, false);
}

/// <summary>
/// An ESXi host in virtual time.
/// The tasks of a VM share its vCPUs equally, and the scheduler shares the cores among the vCPUs.
/// </summary>
internal sealed class VirtualHost(ModelSettings model, Scheduler scheduler)
{
    public const string Name = "simulated-esxi";

    private readonly Vm[] _vms =
    [
        .. Enumerable.Range(1, model.Vms).Select(number => new Vm($"simulated-vm{number:00}")),
    ];
    private readonly PriorityQueue<(IEnumerator<Demand> Actor, Vm Vm), double> _waiting = new();

    // What the physical host has used since the last sample.
    private double _coreMs;
    private double _threadMs;
    private double _workMs;

    private double _sampledMs;

    public double NowMs { get; private set; }

    public string VmName(int vm) => _vms[vm].Name;

    public void Start(IEnumerable<Demand> actor, int vm) => Resume(actor.GetEnumerator(), _vms[vm]);

    /// <summary>Goes from event to event, between which no speed changes.</summary>
    public void RunUntil(double endMs)
    {
        while (true)
        {
            var (placement, ready) = SetSpeeds();

            // The next event is the end of a wait or of a task, whichever comes first.
            var isAnyWaiting = _waiting.TryPeek(out _, out var wakeMs);
            var nextMs = isAnyWaiting ? Math.Min(wakeMs, endMs) : endMs;
            Vm? finishing = null;
            foreach (var vm in _vms)
            {
                if (!vm.Tasks.TryPeek(out _, out var doneAt))
                    continue;

                var doneMs = NowMs + (Math.Max(0, doneAt - vm.Served) / vm.Speed);
                if (doneMs < nextMs)
                {
                    nextMs = doneMs;
                    finishing = vm;
                }
            }

            Advance(nextMs - NowMs, placement, ready);
            NowMs = nextMs;

            if (finishing is not null)
            {
                Resume(finishing.Tasks.Dequeue(), finishing);
            }
            else if (isAnyWaiting && wakeMs <= endMs)
            {
                var (actor, home) = _waiting.Dequeue();
                Resume(actor, home);
            }
            else
            {
                return;
            }
        }
    }

    /// <summary>The means since the last call.</summary>
    public List<Sample> Sample()
    {
        var atMs = (_sampledMs + NowMs) / 2;
        var percent = 100 / (NowMs - _sampledMs);
        var threadsPercent = percent * _threadMs / model.LogicalCpus(scheduler);
        var coresPercent = percent * _coreMs / model.Cores;
        var usagePercent = Math.Min(100, percent * _workMs / model.Cores);
        List<Sample> samples =
        [
            new(atMs, Name, MachineRole.PhysicalHost, Metrics.Cpu, threadsPercent),
            new(atMs, Name, MachineRole.PhysicalHost, Metrics.CpuCores, coresPercent),
            new(atMs, Name, MachineRole.PhysicalHost, Metrics.CpuUsage, usagePercent),
        ];

        foreach (var vm in _vms)
        {
            var busyPercent = percent * vm.BusyMs / model.Vcpus;
            var readyPercent = percent * vm.ReadyMs / model.Vcpus;
            samples.Add(new(atMs, vm.Name, MachineRole.SessionHost, Metrics.Cpu, busyPercent));
            samples.Add(new(atMs, vm.Name, MachineRole.VirtualMachine, Metrics.CpuReady, readyPercent));
            vm.BusyMs = 0;
            vm.ReadyMs = 0;
        }

        _coreMs = 0;
        _threadMs = 0;
        _workMs = 0;
        _sampledMs = NowMs;
        return samples;
    }

    private int Runnable(Vm vm) => Math.Min(vm.Tasks.Count, model.Vcpus);

    /// <returns>Also the share of the time that a vCPU with work waits for a thread.</returns>
    private (Placement Placement, double Ready) SetSpeeds()
    {
        var runnable = 0;
        var pairs = 0;
        foreach (var vm in _vms)
        {
            runnable += Runnable(vm);
            pairs += Runnable(vm) / 2;
        }

        var placement = Placement.Of(model, scheduler, runnable, pairs);
        var ready = runnable == 0 ? 0 : 1 - (placement.Threads / runnable);

        // A lock's holder loses its thread about that often, and its VM's other vCPUs then spin for as long as its turn
        // takes to come.
        var spinning = model.LockWait * ready * ready / (1 - ready);
        foreach (var vm in _vms)
        {
            if (vm.Tasks.Count == 0)
            {
                vm.Speed = 0;
                continue;
            }

            var workOfVm = placement.Work / runnable * Runnable(vm);
            var lockSlowdown = 1 + (spinning * (1 - (1.0 / Runnable(vm))));
            vm.Speed = workOfVm / vm.Tasks.Count / lockSlowdown;
        }

        return (placement, ready);
    }

    private void Advance(double ms, Placement placement, double ready)
    {
        _coreMs += ms * placement.Cores;
        _threadMs += ms * placement.Threads;
        _workMs += ms * placement.Work;

        foreach (var vm in _vms)
        {
            vm.Served += ms * vm.Speed;
            vm.BusyMs += ms * Runnable(vm);
            vm.ReadyMs += ms * Runnable(vm) * ready;
        }
    }

    private void Resume(IEnumerator<Demand> actor, Vm vm)
    {
        if (!actor.MoveNext())
            return;
        if (actor.Current.IsWork)
            vm.Tasks.Enqueue(actor, vm.Served + actor.Current.Ms);
        else
            _waiting.Enqueue((actor, vm), NowMs + actor.Current.Ms);
    }

    private sealed class Vm(string name)
    {
        public string Name => name;

        /// <summary>By the value of <see cref="Served"/> at which each is done.</summary>
        public PriorityQueue<IEnumerator<Demand>, double> Tasks { get; } = new();

        /// <summary>The work that a task would have had, had it been there from the start.</summary>
        public double Served { get; set; }

        public double Speed { get; set; }

        public double BusyMs { get; set; }

        public double ReadyMs { get; set; }
    }
}
