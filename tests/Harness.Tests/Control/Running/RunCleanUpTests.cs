using System.Net.Sockets;
using Harness.Analysis.Findings;
using Harness.Analysis.Results;
using Harness.Analysis.Runs;
using Harness.Control.Running;
using Harness.Control.Storage;
using Harness.Reporting;

namespace Harness.Tests.Control.Running;

/// <summary>A step of the clean-up that fails is named, and costs a sound run neither its report nor its validity.</summary>
public sealed class RunCleanUpTests : IDisposable
{
    private static readonly string[] AllSteps =
    [
        "telling the background tasks of the drain",
        "stopping the background tasks",
        "watching the responses",
        "showing progress",
        "stopping the launcher",
        "stopping the agents' endpoint",
        "releasing the certificate",
        "deleting the agents' key",
        "removing the temporary folder",
        "storing the last findings",
        "closing run.db",
    ];

    private readonly FakeRun _run = new() { DrawsReport = false };

    public RunCleanUpTests() => _run.Settings.Add("ramp={ sessions: 3, over: 1s, hold: 0s }");

    public static TheoryData<string> Steps => [.. AllSteps];

    private static IOException Trouble => new("It is in use.");

    public void Dispose() => _run.Dispose();

    [Theory]
    [MemberData(nameof(Steps))]
    public async Task Each_step_is_tried_whichever_fails(string failing)
    {
        var tried = new List<string>();
        async Task PerformAsync(string step, Func<Task> work)
        {
            tried.Add(step);
            await work();
            if (step == failing)
                throw Trouble;
        }
        _run.Dependencies = _run.Dependencies with { PerformCleanUp = PerformAsync };

        Assert.Equal($"The clean-up failed while {failing}: It is in use.", Warning(await _run.SingleAsync()));
        Assert.Equal(AllSteps, tried);
    }

    [Fact]
    public async Task A_launcher_that_fails_to_stop_leaves_neither_the_endpoint_nor_the_key()
    {
        var port = 0;
        _run.Arrange = launcher =>
            launcher.OnDispose = () =>
            {
                port = launcher.Infrastructure.Server.Port;
                throw Trouble;
            };

        Assert.Contains("stopping the launcher", Warning(await _run.SingleAsync()));

        using var client = new TcpClient();
        await Assert.ThrowsAsync<SocketException>(() => client.ConnectAsync("127.0.0.1", port));
        Assert.False(Directory.Exists(_run.Launcher!.Infrastructure.Scratch));
        Assert.Contains(RunReader.Read(_run.Folder).Notes, note => note.Id == CleanUp.FindingId);
    }

    [Fact]
    public async Task A_launcher_that_never_stops_is_given_up()
    {
        _run.Arrange = launcher =>
            launcher.OnDispose = () =>
            {
                _run.Time.Advance(TimeSpan.FromMinutes(2));
                return new TaskCompletionSource().Task;
            };

        Assert.StartsWith("The clean-up gave up stopping the launcher after 2", Warning(await _run.SingleAsync()));
    }

    [Fact]
    public async Task A_key_that_stays_on_the_disk_is_named()
    {
        _run.Dependencies = _run.Dependencies with
        {
            PerformCleanUp = (step, work) =>
                step is "deleting the agents' key" or "removing the temporary folder" ? throw Trouble : work(),
        };

        var warning = Warning(await _run.SingleAsync());

        var file = Path.Combine(_run.Launcher!.Infrastructure.Scratch, "agent-settings.json");
        Assert.EndsWith($"The agents' key is still in {file}. Delete that file.", warning);
    }

    [Fact]
    public async Task A_client_that_fails_to_close_is_named()
    {
        _run.Arrange = launcher =>
            launcher.OnClose = number => number == 2 ? throw Trouble : Task.FromResult<string?>(null);

        Assert.Equal("The clean-up failed while following session 2: It is in use.", Warning(await _run.SingleAsync()));
    }

    [Fact]
    public async Task A_client_that_never_closes_does_not_hold_the_drain()
    {
        _run.Settings.Add("timeouts.logoff=20s");
        _run.Arrange = launcher => launcher.OnClose = _ => new TaskCompletionSource<string?>().Task;

        var result = await _run.SingleAsync();

        Assert.Contains(result.Findings, finding => finding.Id is CleanUp.FindingId or "logoff-unconfirmed");
        AssertSound(result);
    }

    [Fact]
    public async Task A_terminal_that_takes_no_output_holds_up_neither_the_test_nor_its_end()
    {
        var terminal = new TaskCompletionSource();
        var blocked = new TaskCompletionSource();
        _run.Watch = run =>
            run(_ =>
            {
                blocked.TrySetResult();
                terminal.Task.Wait();
            });
        async Task PerformAsync(string step, Func<Task> work)
        {
            if (step == "showing progress")
            {
                await blocked.Task;
                _run.Time.Advance(TimeSpan.FromSeconds(30));
            }
            await work();
        }
        _run.Dependencies = _run.Dependencies with { PerformCleanUp = PerformAsync };

        var warning = Warning(await _run.SingleAsync());

        terminal.SetResult();
        Assert.Equal("The clean-up gave up showing progress after 30 s.", warning);
    }

    [Fact]
    public async Task A_display_that_fails_to_close_is_named()
    {
        _run.Watch = async run =>
        {
            await run(_ => { });
            throw Trouble;
        };

        Assert.Equal("The clean-up failed while showing progress: It is in use.", Warning(await _run.SingleAsync()));
    }

    private string Warning(RunResult result)
    {
        AssertSound(result);
        var warning = result.Findings.Single(finding => finding.Id == CleanUp.FindingId);
        Assert.Equal(Severity.Warning, warning.Severity);
        return warning.Message;
    }

    private void AssertSound(RunResult result)
    {
        Assert.Equal((true, RunEnd.Completed, 3), (result.Valid, result.End, result.Sessions.LoggedOff));
        Assert.True(File.Exists(Path.Combine(_run.Folder, Report.FileName)));
        Assert.True(_run.IsRestored);
    }
}
