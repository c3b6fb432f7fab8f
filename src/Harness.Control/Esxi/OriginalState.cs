using System.Text.Json;
using Harness.Control.Storage;
using Harness.Monitoring.VSphere;
using Harness.Protocol;
using Harness.Protocol.Files;

namespace Harness.Control.Esxi;

/// <summary>
/// What a host was like before it was switched. It is on disk before anything changes, so it outlives a killed
/// controller.
/// </summary>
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

    /// <summary>Whether a switch was begun and not undone. A file that cannot be read counts as one.</summary>
    public static bool IsOutstanding(string file)
    {
        try
        {
            return Read(file) is { Kept: false };
        }
        catch (Exception error) when (error is RunFailedException or IOException or UnauthorizedAccessException)
        {
            return true;
        }
    }

    public static OriginalState? Read(string file)
    {
        if (!File.Exists(file))
            return null;

        try
        {
            var state = StoredJson.Read<OriginalState>(File.ReadAllText(file));
            var isWhole = state is { Options: not null, Running: not null, Lists: { Test: not null, Other: not null } };
            return isWhole ? state : throw new JsonException();
        }
        catch (JsonException)
        {
            throw new RunFailedException(
                $"{file} should hold the host's original state, and is damaged. "
                    + "Put the host back by hand, and delete that file."
            );
        }
    }

    public void Write(string file) => WholeFile.Write(file, StoredJson.Write(this));
}
