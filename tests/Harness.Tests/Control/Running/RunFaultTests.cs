using System.Net;
using System.Net.Http.Json;
using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control;
using Harness.Control.Ingest;
using Harness.Control.Running;
using Harness.Control.Storage;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Harness.Reporting;
using Microsoft.Data.Sqlite;

namespace Harness.Tests.Control.Running;

/// <summary>A fault in any task of a run ends it with its cause, a report and restored hosts.</summary>
public sealed class RunFaultTests : IDisposable
{
    private readonly FakeRun _run = new();

    private static FormatException Bug => new("A planted fault.");

    public void Dispose() => _run.Dispose();

    [Fact]
    public async Task Without_a_fault_a_run_goes_through_its_phases_and_is_valid()
    {
        var result = await _run.SingleAsync();

        var timeline = result.Run.Timeline!;
        Assert.Equal((true, RunEnd.Completed, 3), (result.Valid, result.End, result.Sessions.LoggedOff));
        Assert.True(timeline.HoldMs - timeline.RampMs >= 2000 && timeline.DrainMs - timeline.HoldMs >= 4000);
        Assert.DoesNotContain(result.Findings, finding => finding.Id == CleanUp.FindingId);
        AssertEndedInOrder(result);
    }

    [Fact]
    public async Task The_steering_fails()
    {
        // Only the steering waits for a quarter of a second.
        _run.UnderLoad(() => _run.Time.OnWait = length => FailIf(length.TotalMilliseconds == 250));

        AssertFailed(await _run.SingleAsync(), "steering the test: A planted fault.");
    }

    [Fact]
    public async Task The_watcher_fails()
    {
        var estimate = _run.Dependencies.Estimate;
        _run.Dependencies = _run.Dependencies with
        {
            Estimate = follower => _run.IsLoaded ? throw Bug : estimate(follower),
        };
        _run.UnderLoad(() => { });

        AssertFailed(await _run.SingleAsync(), "watching the responses: A planted fault.");
    }

    [Fact]
    public async Task The_watcher_can_never_read_the_run()
    {
        _run.Dependencies = _run.Dependencies with { Estimate = _ => throw new BadInputException("It is damaged.") };
        _run.UnderLoad(() => { });

        AssertFailed(await _run.SingleAsync(), "watching the responses: It is damaged.");
    }

    [Fact]
    public async Task The_watcher_hangs()
    {
        var hung = new TaskCompletionSource<RunResult>();
        var watcher = new RunWatcher(() => hung.Task.Result, 3, new RunClock(_run.Time));

        var watching = watcher.WatchAsync(default);
        _run.Time.Advance(TimeSpan.FromMinutes(10));

        Assert.Contains("was not done after 10", (await Assert.ThrowsAsync<TimeoutException>(() => watching)).Message);
        hung.SetCanceled();
    }

    [Fact]
    public async Task Showing_a_status_fails()
    {
        _run.Watch = run => run(status => FailIf(status.Active == 3));
        _run.UnderLoad(() => { });

        AssertFailed(await _run.SingleAsync(), "showing progress: A planted fault.");
    }

    [Fact]
    public async Task The_display_fails_and_does_not_wait_for_the_run()
    {
        var display = new TaskCompletionSource<Run>();
        _run.Watch = run =>
        {
            _ = run(_ => { });
            return display.Task;
        };
        _run.UnderLoad(() => display.SetException(Bug));

        AssertFailed(await _run.SingleAsync(), "showing progress: A planted fault.");
    }

    [Fact]
    public async Task Drawing_the_live_page_fails()
    {
        _run.Settings.Add("controller.live=127.0.0.1:0");
        await using var live = (await LiveServer.StartAsync(_run.Plan().Scenario, _ => throw Bug))!;
        using var browser = new HttpClient();
        Task<HttpResponseMessage>? page = null;
        _run.Watch = run =>
            run(status =>
            {
                live.Show(status);
                page ??= browser.GetAsync(live.Url);
            });
        _run.UnderLoad(() => { });

        AssertFailed(await _run.SingleAsync(), "showing progress: A planted fault.");
        Assert.Equal(HttpStatusCode.InternalServerError, (await page!).StatusCode);
    }

    [Fact]
    public async Task The_host_watch_fails()
    {
        using var esxi = new StandInEsxi();
        _run.Settings.Add($"vsphere={{ {esxi.Settings} }}");
        _run.Settings.Add($"vsphere.password={{ file: '{_run.Scratch.Write("password", StandInEsxi.Password)}' }}");
        _run.Dependencies = _run.Dependencies with
        {
            PollHost = (host, cancel) => _run.IsLoaded ? throw Bug : host.ReadAsync(cancel),
        };
        _run.UnderLoad(() => { });

        AssertFailed(await _run.SingleAsync(), "watching the ESXi host: A planted fault.");
    }

    [Theory]
    [InlineData(1)]
    [InlineData(3)]
    public async Task A_sessions_task_fails(int number)
    {
        _run.UnderLoad(() => { });
        _run.Arrange = launcher => launcher.OnOpen = order => FailIf(order.Number == number);

        AssertFailed(await _run.SingleAsync(), $"following session {number}: A planted fault.");
        Assert.Equal(number - 1, _run.Launcher!.Opened);
    }

    [Fact]
    public async Task The_traced_sessions_task_fails()
    {
        _run.Settings.Add("trace_logon=true");
        _run.Arrange = launcher => launcher.OnOpen = _ => throw Bug;
        _run.EachStep = () =>
        {
            var handler = Directory.Exists(_run.Folder) ? _run.Launcher!.Infrastructure.Server.Handler : null;
            handler?.CheckIn(
                new CheckIn("monitor", AgentRole.Monitor, "", "rdsh01", 0, _run.Time.GetUtcNow(), CanTrace: true)
            );
            handler?.Receive(new EventBatch("monitor", 0, 0, [new AgentEvent(EventKind.Tracing, 0)]));
        };

        AssertFailed(await _run.SingleAsync(), "following session 0: A planted fault.");
    }

    [Fact]
    public async Task A_request_handler_fails()
    {
        async Task<HttpStatusCode> CheckInAsync(RunInfrastructure infrastructure)
        {
            infrastructure.Server.Handler = new FaultyHandler(infrastructure.Server.Handler!);
            using var agent = infrastructure
                .Identity.SettingsFor(infrastructure.Url)
                .CreateClient(TimeSpan.FromMinutes(2));
            var hello = new CheckIn("monitor", AgentRole.Monitor, "", "rdsh01", 0, DateTimeOffset.UtcNow);
            using var reply = await agent.PostAsJsonAsync(Wire.CheckInRoute, hello, Wire.Default.CheckIn);
            return reply.StatusCode;
        }
        HttpStatusCode? answer = null;
        _run.UnderLoad(() => answer = Task.Run(() => CheckInAsync(_run.Launcher!.Infrastructure)).Result);

        AssertFailed(await _run.SingleAsync(), "answering an agent: A planted fault.");
        Assert.Equal(HttpStatusCode.InternalServerError, answer);
    }

    [Fact]
    public async Task The_store_fails()
    {
        _run.UnderLoad(() =>
            Change(
                "CREATE TRIGGER fault BEFORE INSERT ON events WHEN new.kind = 'response' BEGIN SELECT RAISE(ABORT, 'planted'); END"
            )
        );

        var result = await _run.SingleAsync();

        AssertFailed(result, "storing the run: SQLite Error 19: 'planted'.");
        Assert.NotEmpty(result.Run.Responses);
    }

    [Fact]
    public async Task The_start_fails_once_the_folder_is_made()
    {
        _run.Arrange = launcher => launcher.OnStartMonitor = () => FailIf(Directory.Exists(_run.Folder));

        AssertFailed(await _run.SingleAsync(), "starting the run: A planted fault.");
    }

    [Fact]
    public async Task The_last_analysis_fails()
    {
        _run.Watch = async run => await run(_ => { }) with { Responses = null! };

        var result = await _run.SingleAsync();

        Assert.StartsWith("The controller failed while analysing the run", Error(result).Message);
        AssertEndedInOrder(result);
    }

    [Fact]
    public async Task An_experiment_reports_the_failed_run_and_restores_the_hosts()
    {
        _run.Settings.AddRange(["repeats=2", "experiment.retries=0"]);
        _run.Arrange = launcher => launcher.OnOpen = order => FailIf(order.Number == 3);

        await _run.ExperimentAsync();

        Assert.Equal(
            "The controller failed while following session 3: A planted fault.",
            Error(_run.Reported[0]).Message
        );
        Assert.NotEmpty(_run.Launchers);
        Assert.All(_run.Launchers, launcher => Assert.Equal((2, 2), (launcher.Opened, launcher.LoggedOff)));
        Assert.NotEmpty(Directory.GetFiles(Directory.GetDirectories(_run.Folder, "01-*")[0], Report.FileName));
        Assert.True(_run.IsRestored);
    }

    private static void FailIf(bool isDue)
    {
        if (isDue)
            throw Bug;
    }

    private static Finding Error(RunResult result) =>
        result.Findings.Single(finding => finding.Id == "controller-failed");

    private void Change(string sql)
    {
        using var db = RunFormat.Open(_run.Folder, SqliteOpenMode.ReadWrite);
        db.Execute(sql);
    }

    private void AssertFailed(RunResult result, string cause)
    {
        var stored = RunAnalysis.Analyze(RunReader.Read(_run.Folder));
        Assert.All([result, stored], each =>
        {
            Assert.False(each.Valid);
            Assert.Null(each.Capacity.Sessions);
            Assert.Equal($"The controller failed while {cause}", Error(each).Message);
        });
        AssertEndedInOrder(result);
    }

    private void AssertEndedInOrder(RunResult result)
    {
        var launcher = _run.Launcher!;
        Assert.Equal(launcher.Opened, launcher.LoggedOff);
        Assert.True(launcher.IsDisposed);
        Assert.False(Directory.Exists(launcher.Infrastructure.Scratch));
        Assert.Same(result, Assert.Single(_run.Reported));
        Assert.True(File.Exists(Path.Combine(_run.Folder, Report.FileName)));
        Assert.True(_run.IsRestored);
    }

    private sealed class FaultyHandler(IAgentHandler sound) : IAgentHandler
    {
        public Assignment? CheckIn(CheckIn hello) => hello.Role == AgentRole.Monitor ? throw Bug : sound.CheckIn(hello);

        public Receipt? Receive(EventBatch batch) => sound.Receive(batch);
    }
}
