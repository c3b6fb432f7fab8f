using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Live;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Logging;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Esxi;

/// <summary>
/// Records the ESXi host during a run. When it does not answer, the run goes on. Any other fault is thrown.
/// </summary>
/// <param name="initial">The host's state just before the run.</param>
internal sealed class EsxiHostRecorder(
    Hypervisor hypervisor,
    VSphereSettings settings,
    HostState initial,
    RunWriter store,
    RunClock clock
)
{
    private const string ResetFact = "VMs before the run";

    /// <summary>The interval of ESXi's real-time counters.</summary>
    private static readonly TimeSpan SampleEvery = TimeSpan.FromSeconds(20);

    /// <summary>A poll gets the samples of the last five minutes, so one that takes longer leaves a gap.</summary>
    private static readonly TimeSpan PollLimit = TimeSpan.FromMinutes(5);
    private static readonly TimeSpan LastPollLimit = TimeSpan.FromSeconds(20);

    private readonly HostCounters _counters = new(hypervisor.Host);
    private readonly MachineLog _log = store.Machines;
    private HostState? _latest;
    private DateTimeOffset? _origin;
    private int _polls;
    private int _failedPolls;
    private string? _firstFailure;
    private bool _isUnreachable;
    private bool _hasCounters;

    /// <summary>Gets the physical host's latest counters, for the live page.</summary>
    public LatestCounters? Counters { get; init; }

    public Func<EsxiHost, CancellationToken, Task<HostState>> ReadHost { get; init; } =
        (host, cancel) => host.ReadAsync(cancel);

    private VmLists? Lists => settings.Vms is null ? null : hypervisor.Lists;

    /// <param name="draining">
    /// Measuring is over. The host is looked at once more, since desktops may restart at logoff.
    /// </param>
    public async Task WatchAsync(CancellationToken draining)
    {
        _log.Add(initial.Name, MachineRole.PhysicalHost, initial.Describe().Concat(FactsOfReset()));
        foreach (var finding in HostFindings.Of(initial, settings.Scheduler, Lists))
            store.Note(finding);

        while (!draining.IsCancellationRequested)
        {
            await TryPollAsync(PollLimit, draining);
            await Task.Delay(settings.PollEvery, clock.Time, draining)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }

        await TryPollAsync(LastPollLimit, CancellationToken.None);

        if (_failedPolls > 0)
            store.Note(Outage());
        else if (!_hasCounters)
            store.Note(NoCounters());
    }

    /// <summary>Says how the VMs were reset. Their number and size are among the host's own facts.</summary>
    private IEnumerable<(string Name, string Text)> FactsOfReset()
    {
        if (settings.Resets)
            yield return (ResetFact, settings.Reset == ResetKind.Revert ? "reverted to a snapshot" : "restarted");
    }

    private Finding Outage()
    {
        var unseenEnd = _isUnreachable ? ", and whether the VMs stayed put to the end is not known" : "";
        var polls = $"{_failedPolls} of {Say.Count(_polls, "poll")}";
        return Finding.Warning(
            "vsphere-outage",
            $"{polls} of vSphere failed, so its counters may have a gap{unseenEnd}. {_firstFailure}",
            "The responses are not affected. For the counters, run again or import an esxtop capture."
        );
    }

    private Finding NoCounters() =>
        Finding.Info(
            "no-host-counters",
            $"vSphere gave no counters of {initial.Name} for the time of the run.",
            "It samples every 20 s. See that the host's clock agrees with vCenter's."
        );

    private bool IsUnderTest(VmState vm) =>
        settings.Vms is null ? !VmLists.Lists(settings.OtherVms, vm) : hypervisor.Lists.IsTest(vm);

    private async Task TryPollAsync(TimeSpan limit, CancellationToken draining)
    {
        using var deadline = new CancellationTokenSource(limit, clock.Time);
        using var cancel = CancellationTokenSource.CreateLinkedTokenSource(deadline.Token, draining);
        try
        {
            await PollAsync(cancel.Token);
            CountAnswer();
        }
        catch (OperationCanceledException) when (draining.IsCancellationRequested)
        {
            // The last poll takes its place.
        }
        catch (OperationCanceledException) when (deadline.IsCancellationRequested)
        {
            CountFailure($"vSphere did not answer within {Say.Time(limit.TotalMilliseconds)}.");
        }
        catch (Exception error) when (error is RunFailedException or IOException or HttpRequestException)
        {
            CountFailure(Secrets.Hide(error.Message));
        }
    }

    private void CountAnswer()
    {
        _polls++;
        if (_isUnreachable)
            Logs.Controller.Info("vSphere answers again.");
        _isUnreachable = false;
    }

    private void CountFailure(string why)
    {
        _polls++;
        _failedPolls++;
        _firstFailure ??= why;
        if (!_isUnreachable)
            Logs.Controller.Warn($"A poll of vSphere failed. {why}");
        _isUnreachable = true;
    }

    private async Task PollAsync(CancellationToken cancel)
    {
        var state = await ReadHost(hypervisor.Host, cancel);
        var change = HostFindings.Between(_latest ?? initial, state, IsUnderTest);
        foreach (var finding in HostFindings.Of(state, null, Lists).Prepend(change).OfType<Finding>())
            store.Note(finding);
        _latest = state;

        _origin ??= await ReadOriginAsync(cancel);
        var vms = state.Vms.Where(vm => vm.IsOn && IsUnderTest(vm));
        var samples = await _counters.PollAsync(initial.Name, vms, _origin.Value, cancel);
        _hasCounters |= samples.Count > 0;

        var interval = settings.PollEvery > SampleEvery ? settings.PollEvery : SampleEvery;
        var hostSamples = samples.Where(sample => sample.Role == MachineRole.PhysicalHost);
        foreach (var sample in hostSamples.OrderBy(sample => sample.AtMs))
            Counters?.Add(sample, interval, clock.NowMs);
        var clockOffset = _origin.Value - clock.Started;
        _log.Add(samples, clockOffset.TotalMilliseconds);
    }

    /// <returns>The start of the run by vSphere's clock, or by the controller's if vSphere gives no time.</returns>
    private async Task<DateTimeOffset> ReadOriginAsync(CancellationToken cancel)
    {
        var serverNow = await _counters.NowAsync(cancel);
        return serverNow?.AddMilliseconds(-clock.NowMs) ?? clock.Started;
    }
}
