namespace Harness.Launching;

/// <param name="Scratch">A private folder that is removed after the run.</param>
/// <param name="SecretVariables">Environment variables that no child process may inherit.</param>
public sealed record LaunchSetup(
    Target Target,
    string Scratch,
    string AgentSettings,
    IReadOnlyList<string> SecretVariables
)
{
    /// <summary>Of the launcher.</summary>
    public string Name { get; init; } = Environment.MachineName;

    /// <summary>For each request to a broker.</summary>
    public TimeSpan ConnectLimit { get; init; } = TimeSpan.FromSeconds(60);

    /// <summary>Where a package has the agent for Windows session hosts.</summary>
    public static string WindowsAgentFolder { get; } = Path.Combine(AppContext.BaseDirectory, "agent");

    /// <summary>The agent for this machine.</summary>
    public static string Agent { get; } =
        !OperatingSystem.IsWindows()
            ? Path.Combine(AppContext.BaseDirectory, "vdi-harness-agent")
            : Path.Combine(
                Directory.Exists(WindowsAgentFolder) ? WindowsAgentFolder : AppContext.BaseDirectory,
                "vdi-harness-agent.exe"
            );

    internal Dictionary<string, string?> CleanEnvironment() =>
        SecretVariables.ToDictionary(name => name, _ => (string?)null);
}
