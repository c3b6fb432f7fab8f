namespace Harness.Agent.Logging;

/// <summary>Where the logs are. The monitor must find a user's from the name alone, also after the logoff.</summary>
internal static class LogFiles
{
    /// <summary>Not in the profile, which may be detached or deleted at the logoff.</summary>
    public static string WindowsFolder =>
        Path.Combine(
            Environment.GetFolderPath(Environment.SpecialFolder.CommonApplicationData),
            "vdi-harness-agent-logs"
        );

    public static string OnWindows(string user) => Path.Combine(WindowsFolder, $"{user}.log");

    public static string OnLinux(string home) => Path.Combine(home, ".vdi-harness-agent.log");

    /// <summary>
    /// The monitor is privileged, so it writes only where users cannot: beside the file that commands it.
    /// </summary>
    public static string OfMonitor(string settingsFile) =>
        Path.Combine(Path.GetDirectoryName(Path.GetFullPath(settingsFile)) ?? "", "monitor.log");

    /// <returns>Null when this user has no place for one.</returns>
    public static string? Own()
    {
        if (!OperatingSystem.IsWindows())
        {
            var home = Environment.GetEnvironmentVariable("HOME");
            return string.IsNullOrEmpty(home) ? null : OnLinux(home);
        }

        try
        {
            var folder = Directory.CreateDirectory(WindowsFolder);
            return folder.LinkTarget is null ? OnWindows(Environment.UserName) : null;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }
}
