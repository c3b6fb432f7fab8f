using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Checking;
using Harness.Control.Hypervisors;
using Harness.Control.Ingest;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching.Remote;
using Harness.Logging;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

internal sealed record PlannedRun(Scenario Scenario, string Folder, IReadOnlyList<string> Invocation)
{
    /// <summary>What was noticed before the run began.</summary>
    public IReadOnlyList<Finding> Notes { get; init; } = [];

    public Hypervisor? Hypervisor { get; init; }

    /// <summary>Counts through an experiment.</summary>
    public int Attempt { get; init; }
}

internal static class Controller
{
    /// <summary>Runs one test into a new folder. The folder is made only once the path to the target is known to be clear.</summary>
    public static async Task<RunResult> RunAsync(PlannedRun planned, RunContext context) =>
        RunAnalysis.Analyze(
            planned.Scenario.IsSimulated
                ? Rehearsal.Record(planned, context.Time, context.Interruption.Stop)
                : await context.Watch(show => RecordAsync(planned, show, context))
        );

    private static async Task<Run> RecordAsync(PlannedRun planned, Action<RunStatus> show, RunContext context)
    {
        var interruption = context.Interruption;
        var (scenario, folder, invocation) = planned;
        RunWriter.RequireUnused(folder);
        Preflight.RequireWorkloads(scenario);
        var accounts = Accounts.Load(scenario);
        RunWriter? store = null;
        try
        {
            await using var rig = new Rig(scenario);
            var client = await rig.PrepareAsync(interruption.Stop);
            await rig.ListenAsync();
            await Leftovers.ClearAsync(scenario, rig, accounts, context);
            var esxi = planned.Hypervisor is null ? null : await planned.Hypervisor.Host.ReadAsync(interruption.Stop);
            if (esxi is not null)
                PlanHypervisors.RequireLabel(esxi, scenario.Vsphere!);

            var clock = new RunClock(context.Time);
            store = RunWriter.Create(folder, scenario, clock.Started, client, invocation);
            Logs.EnterRun(folder);
            foreach (var note in planned.Notes)
                store.Note(note);
            var desk = new AgentDesk(scenario, store, clock, intranet: rig.Identity.IntranetAt(""));
            rig.Server.Desk = desk;
            rig.Launcher.StartMonitor();
            if (rig.Launcher is RemoteLaunchers remote)
            {
                remote.NoteOutage = outage =>
                    store.Machines.Add([
                        new Sample(
                            clock.NowMs - outage.Ms,
                            outage.Launcher,
                            MachineRole.Launcher,
                            Metrics.LauncherOutage,
                            outage.Ms
                        ),
                    ]);
            }

            using var done = new CancellationTokenSource();
            var watcher = new RunWatcher(folder, scenario.Ramp.Sessions, clock, show);
            var watching = Task.Run(() => watcher.WatchAsync(done.Token));
            using var draining = CancellationTokenSource.CreateLinkedTokenSource(done.Token);
            var polling = esxi is null
                ? Task.CompletedTask
                : new HostWatch(planned.Hypervisor!, scenario.Vsphere!, esxi, store, clock).WatchAsync(draining.Token);
            try
            {
                var parts = new RunParts(scenario, rig.Launcher, desk, store, clock);
                var trace = scenario.TraceLogon ? new LogonTrace(parts, accounts[^1], rig.Scratch, folder) : null;
                await new TestDriver(parts, accounts, watcher, interruption).RunAsync(trace, draining.Cancel);
            }
            finally
            {
                await done.CancelAsync();
                await Task.WhenAll(watching, polling);
            }
            store.ThrowIfFaulted();
        }
        finally
        {
            store?.Dispose();
        }
        return RunReader.Read(folder);
    }
}
