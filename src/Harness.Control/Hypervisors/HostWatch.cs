using Harness.Analysis;
using Harness.Analysis.Findings;
using Harness.Analysis.Runs;
using Harness.Control.Running;
using Harness.Control.Scenarios;
using Harness.Control.Storage;
using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Hypervisors;

/// <summary>Records the ESXi host during a run. When it does not answer, the run goes on.</summary>
/// <param name="first">Its state just before the run.</param>
internal sealed class HostWatch(
    Hypervisor hypervisor,
    VSphereSettings settings,
    HostState first,
    RunWriter store,
    RunClock clock
)
{
    private readonly HostCounters _counters = new(hypervisor.Host);
    private readonly MachineLog _log = store.Machines;
    private HostState? _latest;
    private DateTimeOffset? _origin;
    private (int Polls, int Failed, string? Why) _tally;
    private bool _hasCounters;

    /// <param name="draining">Measuring is over. The host is looked at once more, since desktops may restart at logoff.</param>
    public async Task WatchAsync(CancellationToken draining)
    {
        _log.Add(first.Name, MachineRole.PhysicalHost, first.Describe());
        foreach (
            var finding in HostFindings.Of(first, settings.Scheduler, settings.Vms is null ? null : hypervisor.Lists)
        )
        {
            store.Note(finding);
        }

        while (!draining.IsCancellationRequested)
        {
            await PollAsync(draining).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            await Task.Delay(settings.PollEvery, clock.Time, draining)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
        using var limit = new CancellationTokenSource(TimeSpan.FromSeconds(20));
        var failed = _tally.Failed;
        await PollAsync(limit.Token).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

        var unseenEnd = _tally.Failed > failed || limit.IsCancellationRequested;
        if (_tally.Failed > 0 || unseenEnd)
        {
            store.Note(
                Finding.Warning(
                    "vsphere-outage",
                    $"{Math.Max(1, _tally.Failed)} of {Say.Count(_tally.Polls, "poll")} of vSphere failed, so its counters may have a gap{(unseenEnd ? ", and whether the VMs stayed put to the end is not known" : "")}. {_tally.Why}".TrimEnd(),
                    "The responses are not affected. For the counters, run again or import an esxtop capture."
                )
            );
        }
        else if (!_hasCounters)
        {
            store.Note(
                Finding.Info(
                    "no-host-counters",
                    $"vSphere gave no counters of {first.Name} for the time of the run.",
                    "It samples every 20 s. See that the host's clock agrees with vCenter's."
                )
            );
        }
    }

    private bool IsUnderTest(VmState vm) =>
        settings.Vms is null ? !VmLists.Lists(settings.OtherVms, vm) : hypervisor.Lists.IsTest(vm);

    private async Task PollAsync(CancellationToken cancel)
    {
        _tally.Polls++;
        try
        {
            var state = await hypervisor.Host.ReadAsync(cancel);
            foreach (
                var finding in HostFindings
                    .Of(state, null, settings.Vms is null ? null : hypervisor.Lists)
                    .Prepend(HostFindings.Between(_latest ?? first, state, IsUnderTest))
                    .OfType<Finding>()
            )
            {
                store.Note(finding);
            }

            _latest = state;

            _origin ??= (await _counters.NowAsync(cancel))?.AddMilliseconds(-clock.NowMs) ?? clock.Started;
            var samples = await _counters.PollAsync(
                first.Name,
                state.Vms.Where(vm => vm.IsOn && IsUnderTest(vm)),
                _origin.Value,
                cancel
            );
            _hasCounters |= samples.Count > 0;
            _log.Add(samples, (_origin.Value - clock.Started).TotalMilliseconds);
        }
        catch (RunFailedException error)
        {
            _tally = (_tally.Polls, _tally.Failed + 1, _tally.Why ?? error.Message);
        }
    }
}
