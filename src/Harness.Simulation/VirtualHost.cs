using Harness.Analysis.Runs;
using Harness.Protocol.Messages;

namespace Harness.Simulation;

/// <summary>What an actor does next: work on its VM, or wait.</summary>
internal readonly record struct Demand(double Ms, bool IsWork)
{
    public static Demand Wait(double ms) => new(ms, false);
}

/// <summary>An ESXi host in virtual time. The tasks of a VM share its vCPUs equally, and the scheduler shares the cores among the vCPUs.</summary>
internal sealed class VirtualHost(ModelSettings model, Scheduler scheduler)
{
    public const string Name = "simulated-esxi";

    private readonly Vm[] _vms =
    [
        .. Enumerable.Range(1, model.Vms).Select(number => new Vm($"simulated-vm{number:00}")),
    ];
    private readonly PriorityQueue<(IEnumerator<Demand> Actor, Vm Vm), double> _waiting = new();
    private (double Cores, double Threads, double Work) _usedMs;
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
            var nextMs = _waiting.TryPeek(out _, out var wakeMs) ? Math.Min(wakeMs, endMs) : endMs;
            var finishing = (Vm?)null;
            foreach (var vm in _vms)
            {
                if (
                    vm.Tasks.TryPeek(out _, out var doneAt)
                    && NowMs + (Math.Max(0, doneAt - vm.Served) / vm.Speed) is var doneMs
                    && doneMs < nextMs
                )
                {
                    nextMs = doneMs;
                    finishing = vm;
                }
            }
            Advance(nextMs - NowMs, placement, ready);
            NowMs = nextMs;

            if (finishing is not null)
                Resume(finishing.Tasks.Dequeue(), finishing);
            else if (_waiting.Count > 0 && wakeMs <= endMs && _waiting.Dequeue() is var (actor, home))
                Resume(actor, home);
            else
                return;
        }
    }

    /// <summary>The means since the last call.</summary>
    public List<Sample> Sample()
    {
        var atMs = (_sampledMs + NowMs) / 2;
        var percent = 100 / (NowMs - _sampledMs);
        List<Sample> samples =
        [
            new(
                atMs,
                Name,
                MachineRole.PhysicalHost,
                Metrics.Cpu,
                percent * _usedMs.Threads / model.LogicalCpus(scheduler)
            ),
            new(atMs, Name, MachineRole.PhysicalHost, Metrics.CpuCores, percent * _usedMs.Cores / model.Cores),
            new(
                atMs,
                Name,
                MachineRole.PhysicalHost,
                Metrics.CpuUsage,
                Math.Min(100, percent * _usedMs.Work / model.Cores)
            ),
        ];
        foreach (var vm in _vms)
        {
            samples.Add(new(atMs, vm.Name, MachineRole.SessionHost, Metrics.Cpu, percent * vm.BusyMs / model.Vcpus));
            samples.Add(
                new(atMs, vm.Name, MachineRole.VirtualMachine, Metrics.CpuReady, percent * vm.ReadyMs / model.Vcpus)
            );
            vm.BusyMs = 0;
            vm.ReadyMs = 0;
        }
        _usedMs = default;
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
            (runnable, pairs) = (runnable + Runnable(vm), pairs + (Runnable(vm) / 2));
        var placement = Placement.Of(model, scheduler, runnable, pairs);
        var ready = runnable == 0 ? 0 : 1 - (placement.Threads / runnable);
        // A lock's holder loses its thread about that often, and its VM's other vCPUs then spin for as long as its turn takes to come.
        var spinning = model.LockWait * ready * ready / (1 - ready);
        foreach (var vm in _vms)
        {
            vm.Speed =
                vm.Tasks.Count == 0
                    ? 0
                    : placement.Work
                        / runnable
                        * Runnable(vm)
                        / vm.Tasks.Count
                        / (1 + (spinning * (1 - (1.0 / Runnable(vm)))));
        }

        return (placement, ready);
    }

    private void Advance(double ms, Placement placement, double ready)
    {
        _usedMs = (
            _usedMs.Cores + (ms * placement.Cores),
            _usedMs.Threads + (ms * placement.Threads),
            _usedMs.Work + (ms * placement.Work)
        );
        foreach (var vm in _vms)
        {
            (vm.Served, vm.BusyMs, vm.ReadyMs) = (
                vm.Served + (ms * vm.Speed),
                vm.BusyMs + (ms * Runnable(vm)),
                vm.ReadyMs + (ms * Runnable(vm) * ready)
            );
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
