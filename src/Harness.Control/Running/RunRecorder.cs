using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Esxi;
using Harness.Control.Inputs;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Logging;
using Harness.Monitoring.VSphere;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Control.Running;

/// <summary>
/// Puts the parts of one real run together, lets it run, and takes them down again whatever happened.
/// </summary>
internal sealed class RunRecorder
{
    private readonly PlannedRun _planned;
    private readonly Scenario _scenario;
    private readonly RunContext _context;
    private readonly CleanUp _cleanUp;
    private readonly RunTasks _tasks;
    private RunWriter? _store;

    public RunRecorder(PlannedRun planned, RunContext context)
    {
        _planned = planned;
        _scenario = planned.Scenario;
        _context = context;
        _cleanUp = new CleanUp(context.Time) { Perform = context.Dependencies.PerformCleanUp };
        _tasks = new RunTasks(_cleanUp);
    }

    /// <summary>Set when the run was stopped because the disk did not take it.</summary>
    public RunFailedException? DiskFailure { get; private set; }

    public async Task<Run> RecordAsync()
    {
        var run = await RecordWithProgressAsync();
        // These findings are added here, since the store may have been broken or closed when they came up.
        Finding?[] latest = [_tasks.Failure, NotStored(), _cleanUp.Finding];
        return run with { Notes = [.. latest.OfType<Finding>().UnionBy(run.Notes, note => note.Id)] };
    }

    private static Sample SampleOf(Outage outage, double nowMs) =>
        new(nowMs - outage.Ms, outage.Launcher, MachineRole.Launcher, Metrics.LauncherOutage, outage.Ms);

    private Finding? NotStored() =>
        DiskFailure is null ? null : Finding.Error("not-stored", DiskFailure.Message, "Then run again.");

    private async Task<Run> RecordWithProgressAsync()
    {
        Task<Run>? recording = null;
        try
        {
            return await _context.Watch(show => recording = RecordAndReadAsync(show));
        }
        catch (Exception error) when (recording is not null)
        {
            // Unless the recording itself has failed, this is the display's error, and the recording goes on.
            var isOfDisplay = !recording.IsFaulted && !recording.IsCanceled;
            if (isOfDisplay)
                _tasks.FailIfMeasuring("showing progress", error);
            return await recording;
        }
    }

    private async Task<Run> RecordAndReadAsync(Action<RunStatus> show)
    {
        RunWriter.RequireUnused(_planned.Folder);
        WorkloadMix.Require(_scenario);
        var inputs = InputAllocator.Of(_scenario);
        var accounts = Accounts.Load(_scenario);
        var infrastructure = new RunInfrastructure(_scenario) { OpenLauncher = _context.Dependencies.OpenLauncher };
        try
        {
            await PrepareAndRunAsync(infrastructure, accounts, inputs, show);
        }
        catch (Exception error) when (_store is not null && error is not (RunFailedException or BadInputException))
        {
            _tasks.Fail("starting the run", error);
        }
        finally
        {
            _tasks.EndMeasuring();
            await infrastructure.CloseAsync(_cleanUp);
            await CloseStoreAsync();
        }

        try
        {
            return RunReader.Read(_planned.Folder);
        }
        catch (BadInputException) when (DiskFailure is not null)
        {
            throw DiskFailure;
        }
    }

    private async Task PrepareAndRunAsync(
        RunInfrastructure infrastructure,
        IReadOnlyList<Account> accounts,
        InputAllocator inputs,
        Action<RunStatus> show
    )
    {
        var client = await infrastructure.PrepareAsync(_context.Interruption.Stop);
        await infrastructure.ListenAsync();
        Logs.Controller.Info($"Agents are expected at {infrastructure.Url}. The client: {client}.");
        var hosts = await Leftovers.ClearAsync(_scenario, infrastructure, accounts, _context);
        OldAgents.RequireNone(_scenario, hosts);
        var esxi = await ReadHostAsync();

        var clock = new RunClock(_context.Time);
        var store = CreateStore(clock, client);
        var agents = new AgentRegistry(
            _scenario,
            store,
            clock,
            intranet: infrastructure.Identity.IntranetAt(""),
            inputs: inputs
        );
        infrastructure.Server.Web.Failed = error => _tasks.Fail("answering an agent", error);
        infrastructure.Server.Handler = agents;
        infrastructure.Launcher.StartMonitor();
        if (infrastructure.Launcher is RemoteLaunchers remote)
        {
            remote.NoteOutage = outage => store.Machines.Add([SampleOf(outage, clock.NowMs)]);
            _ = _tasks.FollowAsync("keeping in touch with the launchers", remote.Fault);
        }

        var parts = new RunParts(_scenario, infrastructure.Launcher, agents, store, clock);
        var trace = _scenario.TraceLogon
            ? new LogonTrace(parts, accounts[^1], infrastructure.Scratch, _planned.Folder)
            : null;
        await DriveAsync(parts, accounts, trace, esxi, show);
    }

    /// <summary>Runs the test with its background tasks, and ends them afterwards.</summary>
    private async Task DriveAsync(
        RunParts parts,
        IReadOnlyList<Account> accounts,
        LogonTrace? trace,
        HostState? esxi,
        Action<RunStatus> show
    )
    {
        void Show(RunStatus status) => show(status with { Folder = _planned.Folder });

        using var done = new CancellationTokenSource();
        using var draining = CancellationTokenSource.CreateLinkedTokenSource(done.Token);
        try
        {
            var watcher = StartWatcher(parts.Clock, done.Token);
            if (esxi is not null)
                StartEsxiHostRecorder(esxi, parts, draining.Token);

            using var sessions = new OpenSessions(parts, _tasks, _context.Interruption.Abandon);
            var driver = new TestDriver(parts, accounts, sessions, watcher, _tasks, _context.Interruption);
            var publisher = new RunStatusPublisher(parts, watcher, sessions, () => driver.Timeline);
            _tasks.Start("showing progress", () => publisher.PublishAsync(Show, done.Token));
            await driver.RunAsync(trace, draining.Cancel);
        }
        finally
        {
            await _cleanUp.TryAsync("stopping the background tasks", done.CancelAsync);
            await _tasks.WaitForAllAsync();
        }
    }

    private async Task<HostState?> ReadHostAsync()
    {
        if (_planned.Hypervisor is null)
            return null;

        var esxi = await _planned.Hypervisor.Host.ReadAsync(_context.Interruption.Stop);
        PlanHypervisors.RequireScheduler(esxi, _scenario.Vsphere!);
        return esxi;
    }

    private RunWriter CreateStore(RunClock clock, string client)
    {
        _store = RunWriter.Create(_planned.Folder, _scenario, clock.Started, client, _planned.Invocation, error =>
            _tasks.Fail("storing the run", error)
        );
        Logs.EnterRun(_planned.Folder);
        foreach (var note in _planned.Notes)
            _store.Note(note);
        return _store;
    }

    private RunWatcher StartWatcher(RunClock clock, CancellationToken done)
    {
        var follower = new RunFollower(_planned.Folder);
        var watcher = new RunWatcher(() => _context.Dependencies.Estimate(follower), _scenario.Ramp.Sessions, clock);
        _tasks.Start("watching the responses", () => watcher.WatchAsync(done));
        return watcher;
    }

    private void StartEsxiHostRecorder(HostState first, RunParts run, CancellationToken draining)
    {
        var watch = new EsxiHostRecorder(_planned.Hypervisor!, _scenario.Vsphere!, first, run.Store, run.Clock)
        {
            ReadHost = _context.Dependencies.PollHost,
            Counters = run.Agents.Counters,
        };
        _tasks.StartVital("watching the ESXi host", () => watch.WatchAsync(draining));
    }

    private async Task CloseStoreAsync()
    {
        if (_store is not { } store)
            return;

        DiskFailure = store.DiskFailure();
        await _cleanUp.TryAsync("storing the last findings", () =>
        {
            foreach (var note in new[] { _tasks.Failure, _cleanUp.Finding }.OfType<Finding>())
                store.Note(note);
        });
        await _cleanUp.TryAsync("closing run.db", store.Dispose);
    }
}
