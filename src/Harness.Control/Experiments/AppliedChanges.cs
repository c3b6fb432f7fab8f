using Harness.Control.Esxi;
using Harness.Control.Scenarios;
using Harness.Protocol.Files;

namespace Harness.Control.Experiments;

/// <summary>What one command has changed on the hosts, with all that another process needs to put it back.</summary>
/// <param name="Folder">
/// The folder of the run or the experiment, which may not exist yet. A switch by hand has none.
/// </param>
/// <param name="Controller">The process that will restore the hosts, unless it is killed.</param>
internal sealed record AppliedChanges(
    string Name,
    string ScenarioFile,
    string HookFolder,
    string? Folder,
    DateTimeOffset Began,
    ProcessIdentity Controller
)
{
    /// <summary>
    /// The configurations as they were when applied, since the scenario may later be changed to name other hosts. The
    /// latest is last.
    /// </summary>
    public IReadOnlyList<Variant> Configurations { get; init; } = [];

    public IReadOnlyList<SwitchedHost> Hosts { get; init; } = [];

    public IReadOnlyList<ResetVms> Vms { get; init; } = [];

    /// <summary>The host names that hooks were given, all of which the restore hook gets.</summary>
    public IReadOnlyList<string> Guests { get; init; } = [];

    /// <summary>The hook that was started last.</summary>
    public ProcessIdentity? Hook { get; init; }

    /// <summary>What is still in effect, in words. It is empty when there is nothing to put back.</summary>
    public List<string> Outstanding()
    {
        var outstanding = new List<string>();
        var hooked = Configurations.Where(each => each.Scenario.Hooks.Restore is not null);
        var latestOfEachHook = hooked.Reverse().DistinctBy(HookCommands.RestoreCommand);
        outstanding.AddRange(latestOfEachHook.Select(each => $"the configuration '{each.Name}' is still applied"));
        foreach (var host in Hosts.Where(host => OriginalState.IsOutstanding(host.StateFile)))
            outstanding.Add($"the ESXi host {host.Name} is still switched");
        foreach (var vms in Vms.Where(vms => File.Exists(vms.StateFile)))
            outstanding.Add($"the VMs of {vms.Host} are still set up for a run");
        if (Hook is { IsRunning: true })
            outstanding.Add($"a hook still runs as process {Hook.Id}");
        return outstanding;
    }

    public bool IsOfFolder(string? path) => Folder is not null && path is not null && IsSame(Folder, path);

    /// <summary>Whether the path is its scenario, its folder, or something in that folder.</summary>
    public bool Concerns(string path)
    {
        if (IsSame(ScenarioFile, path))
            return true;

        for (var each = Path.GetFullPath(path); each is not null; each = Path.GetDirectoryName(each))
        {
            if (IsOfFolder(each))
                return true;
        }

        return false;
    }

    private static bool IsSame(string one, string other) =>
        RealPath.Comparer.Equals(RealPath.Of(one), RealPath.Of(other));
}
