using Harness.Analysis.Findings;
using Harness.Control.Esxi;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol;

namespace Harness.Control.Experiments;

/// <param name="Found">What was still in effect, in words.</param>
/// <param name="Folders">The folders of the runs and experiments that had left it.</param>
/// <param name="Findings">What could not be put back.</param>
public sealed record RestoreResult(
    IReadOnlyList<string> Found,
    IReadOnlyList<string> Folders,
    IReadOnlyList<Finding> Findings
);

/// <summary>Tells of what a killed controller left on the hosts, and puts it back.</summary>
public sealed class Restoration(Action<string> say, TimeProvider time)
{
    internal const string NotRestored = "not-restored";

    private static readonly TimeSpan ControllerEndLimit = TimeSpan.FromMinutes(2);

    private readonly Progress _progress = new(say);

    internal string RecordFolder { get; init; } = UserFolders.AppliedChanges;

    /// <summary>Waits for a controller that is being closed. Windows gives a process some seconds to end.</summary>
    public static async Task WaitForControllerAsync(int processId, CancellationToken cancel)
    {
        Logs.Controller.Info($"Waiting for process {processId} to end.");
        if (ProcessIdentity.Of(processId) is { } controller)
            await controller.WaitForEndAsync(ControllerEndLimit, cancel);
    }

    /// <param name="paths">The scenarios and folders that a command names. Other text does no harm.</param>
    /// <param name="ofAnyScenario">Also warns about other scenarios, which may well have the same hosts.</param>
    public IReadOnlyList<Finding> Warnings(IReadOnlyList<string> paths, bool ofAnyScenario)
    {
        var records = ChangeRecord.ReadAll(RecordFolder);
        var warnings = new List<Finding>();
        foreach (var record in records.Where(record => record.IsAbandoned))
        {
            var changes = record.Changes;
            var outstanding = changes.Outstanding();
            var isOfInterest = (ofAnyScenario && File.Exists(changes.ScenarioFile)) || paths.Any(changes.Concerns);
            if (outstanding.Count == 0)
                record.Delete();
            else if (isOfInterest)
                warnings.Add(Finding.Warning(NotRestored, Describe(changes, outstanding), Remedy(changes)));
        }

        var unrecorded = paths.Where(path => !records.Exists(record => record.Changes.IsOfFolder(path)));
        warnings.AddRange(unrecorded.Distinct().Select(OfUnrecordedExperiment).OfType<Finding>());
        return warnings;
    }

    /// <param name="path">A scenario, or the folder of a run or an experiment.</param>
    /// <param name="overrides">The scenario's overrides, which are used only when nothing is recorded of it.</param>
    public async Task<RestoreResult> RestoreAsync(
        string path,
        IReadOnlyList<string> overrides,
        CancellationToken abandon
    )
    {
        var records = RecordsOf(path);
        if (records.Count == 0)
            return await RestoreUnrecordedAsync(path, overrides, abandon);

        var result = ResultOf(records);
        var failures = new List<Finding?>();
        foreach (var began in records.Select(record => record.Changes.Began).Distinct())
        {
            // Read again, since restoring a later one may have undone this one too.
            foreach (var record in RecordsOf(path).Where(record => record.Changes.Began == began))
                failures.Add(await RestoreAsync(record, abandon));
        }

        var findings = Finding.Merge(failures);
        return result with { Findings = findings };
    }

    /// <summary>Deletes the records without restoring anything, for hosts that were put back by hand.</summary>
    public RestoreResult Forget(string path)
    {
        var records = RecordsOf(path);
        var result = ResultOf(records);
        foreach (var record in records)
        {
            Logs.Controller.Info($"Forgetting this: {Describe(record.Changes, record.Changes.Outstanding())}");
            foreach (var host in record.Changes.Hosts.Where(host => OriginalState.IsOutstanding(host.StateFile)))
                File.Delete(host.StateFile);
            foreach (var vms in record.Changes.Vms.Where(vms => File.Exists(vms.StateFile)))
                File.Delete(vms.StateFile);
            record.Delete();
        }

        foreach (var folder in result.Folders.Append(path))
            ExperimentFolder.TryMarkRestored(folder);
        return result;
    }

    internal static string Remedy(AppliedChanges changes)
    {
        var path = Directory.Exists(changes.Folder) ? changes.Folder : changes.ScenarioFile;
        return $"Put the hosts back with `vdi-harness restore \"{path}\"`. If you did that by hand, add --forget.";
    }

    private static string Describe(AppliedChanges changes, List<string> outstanding) =>
        $"{changes.Name}, begun on {changes.Began.UtcDateTime:d MMM yyyy HH:mm} UTC, did not restore its hosts: "
        + $"{string.Join(", and ", outstanding)}.";

    private static RestoreResult ResultOf(List<ChangeRecord> records)
    {
        var found = records.SelectMany(record => record.Changes.Outstanding());
        var folders = records.Select(record => record.Changes.Folder).OfType<string>().Where(Directory.Exists);
        return new RestoreResult([.. found.Distinct()], [.. folders.Distinct()], Findings: []);
    }

    /// <summary>
    /// Warns about an experiment that has no record here: version 0.1.0, another user or another machine made it, or it
    /// was moved.
    /// </summary>
    private static Finding? OfUnrecordedExperiment(string folder)
    {
        if (ExperimentFolder.LeftApplied(folder) is not { } configuration)
            return null;

        return Finding.Warning(
            NotRestored,
            $"The experiment in {folder} has not restored its hosts: "
                + $"the configuration '{configuration}' is still applied.",
            "Run its scenario again with --out on that folder, which restores them at the end. "
                + $"If they are as they should be, run `vdi-harness restore \"{folder}\" --forget`."
        );
    }

    private List<ChangeRecord> RecordsOf(string path)
    {
        var records = ChangeRecord.ReadAll(RecordFolder).FindAll(record => record.Changes.Concerns(path));
        if (records.Find(record => !record.IsAbandoned) is { } live)
        {
            var processId = live.Changes.Controller.Id;
            throw new RunFailedException(
                $"Process {processId} is still running {live.Changes.Name}, and will restore the hosts when it ends. "
                    + "To end it now, press Ctrl+C there."
            );
        }

        if (records.Count == 0 && !Path.Exists(path))
            throw new BadInputException($"{path} does not exist.");
        return records;
    }

    private async Task<Finding?> RestoreAsync(ChangeRecord record, CancellationToken abandon)
    {
        var changes = record.Changes;
        if (changes.Outstanding().Count == 0)
        {
            record.Delete();
            return null;
        }

        var plan = new Plan(
            changes.Name,
            changes.Configurations,
            IsExperiment: false,
            changes.HookFolder,
            [changes.ScenarioFile]
        );
        await using var controllerLock = ControllerLock.Take(plan);
        _progress.Tell(Describe(changes, changes.Outstanding()));
        await new HookRunner(record, _progress).EndLeftoversAsync(abandon);

        record.Save(changes with { Controller = ProcessIdentity.Own });
        await using var hypervisors = new PlanHypervisors(plan, say, time);
        var notRestored = await new Restorer(record, hypervisors, _progress).RestoreAsync(abandon);
        if (notRestored is null)
            ExperimentFolder.TryMarkRestored(changes.Folder);
        return notRestored;
    }

    /// <summary>
    /// The original states of an ESXi host and of its VMs are kept in files of their own, which are enough to restore
    /// them.
    /// </summary>
    private async Task<RestoreResult> RestoreUnrecordedAsync(
        string path,
        IReadOnlyList<string> overrides,
        CancellationToken abandon
    )
    {
        if (Directory.Exists(path))
        {
            var unrecorded = OfUnrecordedExperiment(path);
            return new([], [], unrecorded is null ? [] : [unrecorded with { Severity = Severity.Error }]);
        }

        var plan = ScenarioFile.Load(path, overrides) with { RecordFolder = RecordFolder };
        await using var hypervisors = new PlanHypervisors(plan, say, time);
        var switched = hypervisors.Switching().Where(scenario => hypervisors.Of(scenario)!.IsUnrestored);
        var reset = hypervisors.Resetting().Where(scenario => hypervisors.Of(scenario)!.Vms.IsUnrestored);
        var found = switched
            .Select(scenario => $"the ESXi host {scenario.Vsphere!.HostName} is still switched")
            .Concat(reset.Select(scenario => $"the VMs of {scenario.Vsphere!.HostName} are still set up for a run"))
            .ToList();

        var record = ChangeRecord.Begin(plan, folder: null, time.GetUtcNow());
        var notRestored = await new Restorer(record, hypervisors, _progress).RestoreAsync(abandon);
        return new(found, [], Finding.Merge([notRestored]));
    }
}
