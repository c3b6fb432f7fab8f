namespace Harness.Control.Explaining;

/// <summary>The remedies that several causes share.</summary>
internal static class CauseRemedies
{
    public const string NewSettings =
        "Give the host the agent-settings.json that `vdi-harness check` writes, with Install-Agent.ps1 -Settings.";

    public const string OpenPort =
        "Open the controller's port (Open-ControllerPort.ps1), "
        + "and check controller.listen, controller.url and the address in the host's agent-settings.json.";

    public const string Crash =
        "Install the agent again. "
        + "If it still crashes, send us the file that `vdi-harness diagnose` writes; "
        + "agents.log has what the monitor read of its trace.";

    public const string Client =
        "Read the client's last lines in clients.log, and check the client, memory and network of its launcher.";

    public const string InstallAgent =
        "Install the agent to start at logon (Install-Agent.ps1), and see that the account is in its group.";

    public const string InstallMonitor =
        "Install this version's monitor (Install-Monitor.ps1), which can name the cause.";

    public const string SlowHost =
        "If the host is only slow and you accept such logons, raise the limit under timeouts.";

    public const string LegalNotice =
        "Clear the policy 'Interactive logon: Message text for users attempting to log on', "
        + "and its title, for the test's hosts.";

    public const string PasswordPrompt =
        "Disable the policy 'Always prompt for password upon connection' for the test's hosts.";
}
