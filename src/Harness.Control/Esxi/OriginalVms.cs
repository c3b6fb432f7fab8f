using System.Text.Json;
using Harness.Control.Storage;
using Harness.Monitoring.VSphere;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Esxi;

/// <summary>
/// What the test VMs were like before their first reset. It is on disk from before the first change until all is put
/// back.
/// </summary>
internal sealed record OriginalVms(IReadOnlyList<VmGoal> Vms, VmLists Lists)
{
    /// <summary>The ids of the VMs that were started for a run, so that a hook may have changed their guests.</summary>
    public IReadOnlyList<string> Used { get; init; } = [];

    /// <summary>
    /// The scenario that made the first reset. Only it knows the hooks that have changed the guests since.
    /// </summary>
    public string? ScenarioFile { get; init; }

    public static OriginalVms? Read(string file)
    {
        if (!File.Exists(file))
            return null;

        try
        {
            var stored = StoredJson.Read<OriginalVms>(File.ReadAllText(file));
            var isWhole =
                stored is { Vms: not null, Used: not null, Lists: { Test: not null, Other: not null } }
                && stored.Vms.All(vm =>
                    vm is { Id: not null, Name: not null, Hardware: { Vcpus: > 0, MemoryMb: > 0 } }
                );
            return isWhole ? stored : throw new JsonException();
        }
        catch (JsonException)
        {
            throw new RunFailedException(
                $"{file} should hold the VMs' original state, and is damaged. "
                    + "Put the VMs back by hand, and delete that file."
            );
        }
    }

    /// <summary>
    /// Whether a reset of this scenario may build on this state. It may not if the restore would then touch a VM that
    /// the lists leave out.
    /// </summary>
    public bool IsOf(string scenarioFile, VmLists lists) =>
        ScenarioFile == scenarioFile && Vms.All(vm => lists.HasTestVm(vm.Name));

    /// <summary>Adds the VMs that it does not know yet. A VM that it knows keeps its older, original state.</summary>
    public OriginalVms Including(IEnumerable<TestVm> vms, VmLists lists)
    {
        var present = vms.Where(vm => vm.IsAccessible).Select(vm => new VmGoal(vm.Id, vm.Name, vm.Hardware, vm.IsOn));
        return this with
        {
            Vms = [.. Vms.UnionBy(present, vm => vm.Id)],
            Lists = new VmLists([.. Lists.Test.Union(lists.Test)], [.. Lists.Other.Intersect(lists.Other)]),
        };
    }

    public void Write(string file) => WholeFile.Write(file, StoredJson.Write(this));
}
