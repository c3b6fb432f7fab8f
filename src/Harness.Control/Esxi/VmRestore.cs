using Harness.Monitoring.VSphere;
using Harness.Protocol;

namespace Harness.Control.Esxi;

/// <summary>
/// The steps that put the test VMs of one ESXi host back. Each may be tried after the one before has failed.
/// </summary>
internal sealed class VmRestore
{
    private readonly Hypervisor _hypervisor;
    private readonly OriginalVms _original;
    private readonly VmSteps _steps;

    private VmRestore(Hypervisor hypervisor, OriginalVms original)
    {
        _hypervisor = hypervisor;
        _original = original;
        _steps = hypervisor.VmSteps(original.Lists);
    }

    public string HostName => _hypervisor.Vms.HostName;

    private List<VmGoal> Used => [.. _original.Vms.IntersectBy(_original.Used, vm => vm.Id)];

    /// <returns>Null when there is nothing to put back.</returns>
    public static async Task<VmRestore?> BeginAsync(Hypervisor hypervisor, CancellationToken cancel)
    {
        if (OriginalVms.Read(hypervisor.Vms.StateFile) is not { } original)
            return null;

        var host = await hypervisor.ReachAsync(cancel);
        var vms = await hypervisor.Host.ReadTestVmsAsync(original.Lists, cancel);
        var recorded = vms.IntersectBy(original.Vms.Select(vm => vm.Id), vm => vm.Id).ToList();
        var reasons = await ResetRules.OfShutdownAsync(hypervisor.Host, host, recorded, cancel);
        if (reasons.Count > 0)
            throw new RunFailedException($"The VMs of {host.Name} are not restored. {string.Join(' ', reasons)}");
        return new(hypervisor, original);
    }

    /// <summary>
    /// Stops all VMs. One that looks as it should may be shutting down, or may run with a hook's settings.
    /// </summary>
    public Task StopAsync(CancellationToken cancel) => _steps.StopAsync(_original.Vms, cancel);

    public Task SetHardwareAsync(CancellationToken cancel) => _steps.SetHardwareAsync(_original.Vms, cancel);

    /// <summary>
    /// Starts the VMs that a run has used, since a restore hook must reach every guest that an apply hook may have
    /// changed.
    /// </summary>
    public Task StartUsedAsync(CancellationToken cancel) => _steps.StartAsync(Used, cancel);

    public Task<IReadOnlyList<string>> GuestNamesAsync(CancellationToken cancel) =>
        _steps.GuestNamesAsync(Used, cancel);

    public Task StartOriginalAsync(CancellationToken cancel) =>
        _steps.StartAsync(_original.Vms.Where(vm => vm.Runs), cancel);

    /// <summary>
    /// Undoes what came late: a revert that was under way at the interruption, or the restore of the host.
    /// </summary>
    public async Task CorrectAsync(CancellationToken cancel)
    {
        var vms = await _hypervisor.Host.ReadTestVmsAsync(_original.Lists, cancel);
        bool IsAsBefore(VmGoal first) =>
            vms.Any(vm =>
                vm.Id == first.Id && vm.Hardware == first.Hardware && vm.IsOn == first.Runs && !vm.IsSuspended
            );
        var wrong = _original.Vms.Where(first => !IsAsBefore(first)).ToList();
        await _steps.StopAsync(wrong, cancel);
        await _steps.SetHardwareAsync(wrong, cancel);
        await _steps.StartAsync(wrong.Where(vm => vm.Runs), cancel);
    }

    public void Finish() => File.Delete(_hypervisor.Vms.StateFile);
}
