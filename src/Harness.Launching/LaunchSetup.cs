namespace Harness.Launching;

/// <summary>What a launcher needs to know for one run.</summary>
/// <param name="Scratch">A private folder that is removed after the run.</param>
/// <param name="AgentSettings">The path of the file that tells agents how to reach the controller.</param>
/// <param name="SecretVariables">Environment variables that no child process may inherit.</param>
public sealed record LaunchSetup(
    Target Target,
    string Scratch,
    string AgentSettings,
    IReadOnlyList<string> SecretVariables
)
{
    /// <summary>The launcher's name.</summary>
    public string Name { get; init; } = Environment.MachineName;

    /// <summary>The time limit of each request to a broker.</summary>
    public TimeSpan ConnectLimit { get; init; } = TimeSpan.FromSeconds(60);

    /// <summary>Where a package has the agent for Windows session hosts.</summary>
    public static string WindowsAgentFolder { get; } = Path.Combine(AppContext.BaseDirectory, "agent");

    /// <summary>The path of the agent's program for this machine.</summary>
    public static string Agent { get; } = FindAgent();

    /// <summary>The changes to a child's environment that remove the secret variables from it.</summary>
    internal Dictionary<string, string?> CleanEnvironment() =>
        SecretVariables.ToDictionary(name => name, _ => (string?)null);

    private static string FindAgent()
    {
        if (!OperatingSystem.IsWindows())
            return Path.Combine(AppContext.BaseDirectory, "vdi-harness-agent");

        var folder = Directory.Exists(WindowsAgentFolder) ? WindowsAgentFolder : AppContext.BaseDirectory;
        return Path.Combine(folder, "vdi-harness-agent.exe");
    }
}
