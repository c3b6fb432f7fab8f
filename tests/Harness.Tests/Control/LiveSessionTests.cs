using Harness.Control;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Launching;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Tests.Control;

/// <summary>Fake time moves only when the session is known to wait for it, so no result depends on this machine's speed.</summary>
public sealed class LiveSessionTests : IDisposable
{
    private const string User = @"LAB\ann";

    private static readonly TimeSpan UntilCheckIn = TimeSpan.FromMinutes(4);

    private readonly Scratch _scratch = new();
    private readonly WatchedTime _time = new();
    private readonly TaskCompletionSource<ClientExit> _exit = new();
    private readonly FakeLauncher _launcher = new();
    private readonly RunParts _run;
    private LiveSession _session = null!;
    private Task _life = null!;
    private int _closed;
    private long _nextEvent;

    public LiveSessionTests()
    {
        string[] settings =
        [
            "timeouts={ connect: 1m, session_start: 3m }",
            "controller.heartbeat=5s",
            "limits.silent_after=60s",
        ];
        var scenario = ScenarioFile.Load(Repository.PathOf("scenarios/xrdp-lab.yaml"), settings).Scenario;
        var clock = new RunClock(_time);
        var store = RunWriter.Create(_scratch.Root, scenario, clock.Started, "a client", []);
        _run = new RunParts(scenario, _launcher, new AgentRegistry(scenario, store, clock), store, clock);
        _launcher.Opens = () => new Client(_exit.Task, Close);
        _time.Advance(TimeSpan.FromMinutes(1));
    }

    private TimeSpan AnswerLimit => _run.Agents.Monitors.AnswerLimit;

    private TimeSpan HalfSilence => _run.Scenario.Limits.SilentAfter / 2;

    public void Dispose()
    {
        _run.Store.Dispose();
        _scratch.Dispose();
    }

    [Fact]
    public async Task A_sound_session_logs_on_and_off_and_closes_its_client_once()
    {
        await LogOn();
        Send(new AgentEvent(EventKind.LoggedOff, 0));
        await Ended();

        Assert.Equal((SessionEnd.LoggedOff, 1), (_session.State.End, _closed));
    }

    [Fact]
    public async Task A_fault_in_opening_ends_the_session_and_faults_its_life()
    {
        _launcher.Opens = () => throw new InvalidOperationException("a bug");
        Launch();

        await Assert.ThrowsAsync<InvalidOperationException>(Ended);
        Assert.Equal(SessionEnd.LauncherFailed, _session.State.End);
        Assert.Contains("a bug", _session.State.Detail);
    }

    [Fact]
    public async Task A_launcher_that_cannot_open_it_is_no_fault_of_ours()
    {
        _launcher.Opens = () => throw new RunFailedException("no client");
        Launch();

        await Ended();
        Assert.Equal((SessionEnd.LauncherFailed, "no client"), (_session.State.End, _session.State.Detail));
    }

    [Theory]
    [InlineData(false, SessionEnd.LauncherFailed)]
    [InlineData(true, SessionEnd.Disconnected)]
    public async Task A_fault_in_its_client_ends_it_closes_the_client_and_is_not_the_host_s(
        bool isReady,
        SessionEnd end
    )
    {
        if (isReady)
            await LogOn();
        else
            Launch();

        _exit.SetException(new InvalidOperationException("a bug"));

        await Assert.ThrowsAsync<InvalidOperationException>(Ended);
        Assert.Equal((end, 1, true), (_session.State.End, _closed, _session.MustLeave));
    }

    [Fact]
    public async Task A_fault_while_it_connects_is_not_lost()
    {
        _launcher.Opens = () => new Client(_exit.Task, Close) { Connected = Task.FromException(new FormatException()) };
        Launch();

        await Assert.ThrowsAsync<FormatException>(Ended);
        Assert.Equal(1, _closed);
    }

    [Fact]
    public async Task A_client_that_neither_starts_nor_closes_is_not_waited_for_without_end()
    {
        _launcher.Opens = () =>
            new Client(_exit.Task, _ => new TaskCompletionSource<string?>().Task)
            {
                Started = new TaskCompletionSource().Task,
            };
        Launch();

        await _time.PassAsync(TimeSpan.FromMinutes(15));
        await _time.PassAsync(TimeSpan.FromSeconds(270));

        await Ended();
        Assert.Equal("the launcher did not start a client within 15 min", _session.State.Detail);
        Assert.Contains("its client did not close", RunReader.Read(_scratch.Root).Notes.Single().Message);
    }

    [Fact]
    public async Task The_wait_for_a_silent_monitor_is_bounded_and_is_in_no_time_of_the_session()
    {
        _ = new FakeMonitor(_run.Agents, _time);
        Launch();

        await _time.PassAsync(UntilCheckIn);
        await _time.PassAsync(AnswerLimit);

        await Ended();
        Assert.Equal(SessionEnd.TimedOut, _session.State.End);
        Assert.Contains("the monitor on rdsh01 did not answer in time", _session.State.Detail);
        Assert.Equal(UntilCheckIn.TotalMilliseconds, _session.State.EndedMs - _session.State.LaunchedMs);
    }

    [Fact]
    public async Task An_agent_that_comes_while_the_cause_is_sought_gets_no_work_and_proves_a_slow_host()
    {
        var monitor = new FakeMonitor(_run.Agents, _time);
        Launch();
        monitor.Reports.Add(new(User) { Session = new("active", monitor.Now, HasAgent: false) });
        await _time.PassAsync(UntilCheckIn);
        await _time.WaitsForAsync(AnswerLimit);

        Assert.Null(CheckIn().Work);
        monitor.Send();

        await Ended();
        Assert.Equal((SessionEnd.TimedOut, null), (_session.State.End, _session.State.StartedMs));
        Assert.Contains("its agent checked in just after that", _session.State.Detail);
    }

    [Fact]
    public async Task A_blocked_logon_keeps_its_screen_and_its_session_is_logged_off()
    {
        var monitor = new FakeMonitor(_run.Agents, _time);
        _launcher.Opens = () => new Client(_exit.Task, Close) { Screen = () => Task.FromResult<byte[]?>([1, 2]) };
        Launch();
        monitor.Reports.Add(
            new(User) { Session = new("active", monitor.Now, false), LogonTask = new(LogonTaskState.Missing) }
        );

        await _time.PassAsync(UntilCheckIn);
        await Serve(monitor);

        Assert.Equal(SessionEnd.Blocked, _session.State.End);
        Assert.Contains(
            "(the host has no logon task) (see screenshots/01-session-1.png). To fix: Install",
            _session.State.Detail
        );
        Assert.Equal([1, 2], File.ReadAllBytes(_scratch["screenshots/01-session-1.png"]));
        Assert.Empty(monitor.Reports);
    }

    [Fact]
    public async Task A_monitor_of_the_first_release_is_asked_nothing_and_is_named()
    {
        var monitor = new FakeMonitor(_run.Agents, _time, isOld: true);
        Launch();

        await _time.PassAsync(UntilCheckIn);
        await Serve(monitor);

        Assert.Empty(monitor.Asked);
        Assert.Contains("the monitor on rdsh01 is too old", _session.State.Detail);
    }

    [Fact]
    public async Task An_agent_that_dies_in_a_session_that_stays_open_is_found_out_and_left_the_load_when_it_fell_silent()
    {
        var monitor = new FakeMonitor(_run.Agents, _time);
        await LogOn();
        var heardMs = _run.Clock.NowMs;
        var log =
            $"{new AgentLogEntry(monitor.Now, AgentLogKind.Started, "now")}\n{new AgentLogEntry(monitor.Now, AgentLogKind.Crashed, "Oops: no")}";
        monitor.Reports.Add(new(User) { Session = new("active", monitor.Now, HasAgent: false), Log = log });

        for (var half = 0; half < 3; half++)
            await _time.PassAsync(HalfSilence);
        await Serve(monitor);

        Assert.Equal((SessionEnd.AgentFailed, heardMs), (_session.State.End, _session.State.EndedMs));
        Assert.StartsWith("its agent on rdsh01 crashed with Oops: no.", _session.State.Detail);
    }

    [Fact]
    public async Task A_crash_that_the_agent_reports_needs_no_monitor_and_its_text_holds_no_secret()
    {
        Secrets.Add("live-session-secret");
        await LogOn();

        Send(new AgentEvent(EventKind.AgentFailed, 0, Outcome: Outcome.Failed, Detail: "Oops: live-session-secret"));

        await Ended();
        Assert.Equal(SessionEnd.AgentFailed, _session.State.End);
        Assert.Contains("crashed with Oops: ***", _session.State.Detail);
    }

    [Fact]
    public async Task A_slow_disk_delays_no_other_agent_and_is_not_in_a_logon_s_time()
    {
        Launch();
        var launchedMs = _run.Clock.NowMs;
        Thread? checkingIn = null;

        _run.Store.InTransaction(() =>
        {
            checkingIn = new Thread(() => CheckIn());
            checkingIn.Start();
            // This takes the lock that every heartbeat takes.
            while (_run.Agents.Complete(new(0, [])).IsFirstLogon)
                Thread.Sleep(1);
            _time.Advance(TimeSpan.FromSeconds(9));
        });
        checkingIn!.Join();

        Assert.Equal(launchedMs, _session.State.StartedMs);
        Send(new AgentEvent(EventKind.LoggedOff, 0));
        await Ended();
    }

    private Task<string?> Close(TimeSpan limit)
    {
        _closed++;
        return Task.FromResult<string?>(null);
    }

    private void Launch() =>
        (_session, _life) = LiveSession.Launch(new Account(User, null), 1, 0, _run, CancellationToken.None);

    private async Task LogOn()
    {
        Launch();
        CheckIn();
        Send(new AgentEvent(EventKind.Ready, 0));
        await _time.WaitsForAsync(HalfSilence);
    }

    private Assignment CheckIn() =>
        _run.Agents.CheckIn(new CheckIn("agent", AgentRole.Session, "ann", "rdsh01", 0, _time.GetUtcNow()))!;

    private void Send(AgentEvent happened) => _run.Agents.Receive(new EventBatch("agent", 0, _nextEvent++, [happened]));

    private Task Ended() => _life.WaitAsync(WatchedTime.RealLimit);

    private async Task Serve(FakeMonitor monitor)
    {
        await WatchedTime.UntilAsync(() => _life.IsCompleted, () => monitor.Send());
        await _life;
    }

    private sealed class FakeLauncher : ILauncher
    {
        public Func<Client> Opens { get; set; } = null!;

        public Client Open(SessionOrder order) => Opens();

        public Task<Prepared> PrepareAsync(CancellationToken cancel) => throw new NotSupportedException();

        public void StartMonitor() => throw new NotSupportedException();

        public Task<Enquiry?> EnquireAsync(Account account, CancellationToken cancel) =>
            throw new NotSupportedException();

        public ValueTask DisposeAsync() => default;
    }
}
