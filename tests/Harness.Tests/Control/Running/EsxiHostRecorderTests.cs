using Harness.Analysis.Findings;
using Harness.Control;
using Harness.Control.Esxi;
using Harness.Control.Storage;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Tests.Control.Running;

public sealed class EsxiHostRecorderTests : IDisposable
{
    private readonly StandInEsxi _esxi = new();
    private readonly FakeRun _run = new() { DrawsReport = false };

    public void Dispose()
    {
        _esxi.Dispose();
        _run.Dispose();
    }

    [Theory]
    [InlineData("answer drain answer", null)]
    [InlineData(
        "refuse answer refuse answer drain answer",
        "2 of 5 polls of vSphere failed, so its counters may have a gap. It is down."
    )]
    [InlineData(
        "answer reset drain answer",
        "1 of 3 polls of vSphere failed, so its counters may have a gap. The connection was reset."
    )]
    [InlineData(
        "hang answer drain answer",
        "1 of 3 polls of vSphere failed, so its counters may have a gap. vSphere did not answer within 5"
    )]
    [InlineData(
        "answer drain hang",
        "1 of 2 polls of vSphere failed, so its counters may have a gap, and whether the VMs stayed put to the end is not known. vSphere did not answer within 20 s."
    )]
    public async Task Each_poll_that_fails_is_in_the_finding(string polls, string? expected)
    {
        var outage = (await WatchAsync(polls.Split(' '))).SingleOrDefault(note => note.Id == "vsphere-outage");

        if (expected is null)
            Assert.Null(outage);
        else
            Assert.StartsWith(expected, outage?.Message);
    }

    [Fact]
    public Task A_fault_of_our_own_is_no_outage() =>
        Assert.ThrowsAsync<FormatException>(() => WatchAsync(["answer", "bug", "drain", "answer"]));

    /// <param name="polls">What comes of each. The drain begins during the one called "drain", which does not count.</param>
    private async Task<IReadOnlyList<Finding>> WatchAsync(string[] polls)
    {
        _run.Settings.Add($"vsphere={{ {_esxi.Settings} }}");
        _run.Settings.Add($"vsphere.password={{ file: '{_run.Scratch.Write("password", StandInEsxi.Password)}' }}");
        _run.Settings.Add("vsphere.poll_every=5s");
        var plan = _run.Plan();
        await using var hypervisors = new PlanHypervisors(plan, _ => { }, _run.Time);
        var hypervisor = hypervisors.Of(plan.Scenario)!;
        var first = await hypervisor.Host.ReadAsync(default);
        var clock = new RunClock(_run.Time);
        using var store = RunWriter.Create(_run.Folder, plan.Scenario, clock.Started, "", []);
        using var draining = new CancellationTokenSource();
        var left = new Queue<string>(polls);

        async Task<HostState> ReadAsync(EsxiHost host, CancellationToken cancel)
        {
            var poll = left.Dequeue();
            if (poll == "drain")
                await draining.CancelAsync();
            if (poll == "hang")
                await HangAsync(cancel);
            cancel.ThrowIfCancellationRequested();
            return poll switch
            {
                "refuse" => throw new RunFailedException("It is down."),
                "reset" => throw new IOException("The connection was reset."),
                "bug" => throw new FormatException(),
                _ => first,
            };
        }

        var watch = new EsxiHostRecorder(hypervisor, plan.Scenario.Vsphere!, first, store, clock)
        {
            ReadHost = ReadAsync,
        };
        await _run.Time.PassUntilAsync(watch.WatchAsync(draining.Token));
        Assert.Empty(left);
        return RunReader.Read(_run.Folder).Notes;
    }

    /// <summary>
    /// One advance may not be enough: while another thread is advancing the fake time, it returns with no timer fired.
    /// </summary>
    private async Task HangAsync(CancellationToken deadline)
    {
        while (!deadline.IsCancellationRequested)
        {
            _run.Time.Advance(TimeSpan.FromMinutes(5));
            await Task.Delay(1, CancellationToken.None);
        }
    }
}
