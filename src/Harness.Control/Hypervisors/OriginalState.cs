using System.Text.Json;
using Harness.Control.Storage;
using Harness.Monitoring.VSphere;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Hypervisors;

/// <summary>What a host was like before it was switched. It is on disk before anything changes, so it outlives a killed controller.</summary>
/// <param name="Running">The names of the VMs that were on.</param>
internal sealed record OriginalState(
    DateTimeOffset Saved,
    SchedulerOptions Options,
    bool InMaintenance,
    IReadOnlyList<string> Running,
    VmLists Lists
)
{
    public bool Rebooted { get; init; }

    /// <summary>A switch by hand went through, and is meant to last. Only <c>host --restore</c> undoes it.</summary>
    public bool Kept { get; init; }

    public static OriginalState? Read(string file)
    {
        try
        {
            return !File.Exists(file) ? null
                : StoredJson.Read<OriginalState>(File.ReadAllText(file))
                    is { Options: not null, Running: not null, Lists: { Test: not null, Other: not null } } state
                    ? state
                : throw new JsonException();
        }
        catch (JsonException)
        {
            throw new RunFailedException(
                $"{file} should hold the host's original state, and is damaged. Put the host back by hand, and delete that file."
            );
        }
    }

    public OriginalState Write(string file)
    {
        WholeFile.Write(file, StoredJson.Write(this));
        return this;
    }
}
