using Harness.Logging;

namespace Harness.Control.Scenarios;

/// <summary>Where vdi-harness keeps what outlives a run, for the user who runs it.</summary>
internal static class UserFolders
{
    /// <summary>Holds the controller's identity, unless the scenario names another folder.</summary>
    public static string Identity => CommandLogs.UserFolder;

    /// <summary>Holds a record of each change to the hosts that has not been restored yet.</summary>
    public static string AppliedChanges => Path.Combine(Identity, "applied");
}
