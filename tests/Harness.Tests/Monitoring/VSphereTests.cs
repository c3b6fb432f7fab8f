using Harness.Analysis.Runs;
using Harness.Logging;
using Harness.Monitoring.VSphere;
using Harness.Protocol;
using Harness.Protocol.Messages;
using Microsoft.Extensions.Time.Testing;

namespace Harness.Tests.Monitoring;

public sealed class VSphereTests : IAsyncDisposable
{
    private readonly StandInEsxi _esxi = new();
    private readonly CollectedLog _log = new();
    private readonly VSphereSession _session;
    private readonly EsxiHost _host;

    public VSphereTests()
    {
        _session = new(_esxi.Address, "root", StandInEsxi.Password, _esxi.Pin)
        {
            Log = new(_log, "esx", TimeProvider.System),
        };
        _host = new(_session, null);
    }

    public async ValueTask DisposeAsync()
    {
        await _session.DisposeAsync();
        _esxi.Dispose();
    }

    [Theory]
    [InlineData("summary.config", "NoPermission", "summary.config of rdsh01", false)]
    [InlineData("runtime.powerState", "SystemError", "runtime.powerState of rdsh01", true)]
    [InlineData("summary.hardware", "SystemError", "summary.hardware of esx01", true)]
    public async Task A_property_that_cannot_be_read_is_an_error_and_never_a_default(
        string path,
        string fault,
        string message,
        bool mayPass
    )
    {
        _esxi.Unreadable[path] = fault;

        var error = await Assert.ThrowsAsync<RunFailedException>(() => _host.ReadAsync(default));

        Assert.Contains(message, error.Message);
        Assert.Equal(mayPass, error.MayPass);
    }

    [Fact]
    public async Task A_property_that_the_server_does_not_know_and_a_hidden_licence_are_no_error()
    {
        _esxi.Unreadable["config.vsanHostConfig"] = "InvalidProperty";
        _esxi.Unreadable["licenses"] = "NoPermission";

        Assert.Equal(4, (await _host.ReadAsync(default)).Vms.Count);
        Assert.False(await _host.HasFreeLicenceAsync(default));
    }

    [Fact]
    public async Task A_refused_reboot_is_asked_for_again_and_one_that_has_begun_is_not()
    {
        foreach (var refusal in new[] { "TaskInProgress", "SystemError", "503", "task TaskInProgress" })
            _esxi.RebootRefusals.Enqueue(refusal);

        await RebootAsync();

        Assert.Equal(("scav1", 5), (_esxi.Running, _esxi.RebootRequests));
        Assert.Contains("esx: RebootHost_Task on ha-host: status 500, TaskInProgress (Fehler), in ", _log.Text);
        Assert.Contains("esx: RebootHost_Task on ha-host: status 503", _log.Text);
        Assert.DoesNotContain("r00t", _log.Text);
    }

    [Fact]
    public async Task A_reboot_that_is_forbidden_is_asked_for_once()
    {
        _esxi.RebootRefusals.Enqueue("NoPermission");

        var error = await Assert.ThrowsAsync<RunFailedException>(RebootAsync);

        Assert.Contains("lacks the privilege for RebootHost_Task", error.Message);
        Assert.Equal(1, _esxi.RebootRequests);
    }

    [Theory]
    [InlineData("AMD EPYC 7543", true, Scheduler.Scav2, "scav2 (forced)")]
    [InlineData("Intel(R) Xeon(R) Gold 6130", false, Scheduler.Scav1, "scav1")]
    [InlineData("Some CPU", true, Scheduler.Scav2, "scav2 (forced)")]
    [InlineData("Some CPU", false, Scheduler.Scav1, "scav1")]
    public void With_all_three_options_the_CPU_decides(string cpu, bool usesThreads, Scheduler scheduler, string label)
    {
        var state = new HostState
        {
            Name = "esx",
            Processor = cpu,
            HasHyperThreading = true,
            UsesHyperThreading = usesThreads,
            Options = new(true, true, true),
        };

        Assert.Equal(scheduler, state.Configured);
        Assert.Contains((Facts.ConfiguredScheduler, label), state.Describe());
    }

    [Fact]
    public void An_hour_of_polling_takes_a_few_lines_and_hides_no_slow_or_failed_request()
    {
        var time = new FakeTimeProvider();
        var requests = new RequestLog(_log, "esx", time);
        void Poll(string outcome, double seconds)
        {
            var start = time.GetTimestamp();
            time.Advance(TimeSpan.FromSeconds(seconds));
            requests.Add("QueryPerf", outcome, start, hasFailed: outcome != "ok", isPolling: true);
        }

        for (var second = 0; second < 3600; second++)
            Poll("ok", 1);
        Poll("ok", 9);
        Poll("no answer", 1);
        requests.Flush();

        Assert.Equal(
            [
                "esx: QueryPerf: ok, in 1000 ms",
                .. Enumerable.Repeat("esx: QueryPerf: ok, 300 more, the slowest in 1000 ms", 11),
                "esx: QueryPerf: ok, in 9000 ms",
                "esx: QueryPerf: no answer, in 1000 ms",
                "esx: QueryPerf: ok, 299 more, the slowest in 1000 ms",
            ],
            _log.Lines
        );
    }

    private Task RebootAsync()
    {
        var steps = new HostSwitch(
            _host,
            new VmLists(["rdsh01", "rdsh02"], ["storage"]),
            TimeSpan.FromMinutes(1),
            TimeSpan.FromMilliseconds(20),
            _ => { },
            TimeProvider.System
        );
        return steps.RebootWithAsync(new(true, true, false), () => { }, default);
    }
}
