namespace Harness.Agent.Machine;

/// <summary>Decides whose processes are measured. Nobody else's name may leave the host.</summary>
internal static class TestUsers
{
    public const string Agent = "vdi-harness-agent";

    private const string WindowlessAgent = "vdi-harness-agentw";

    /// <summary>Linux keeps 15 characters of a process's name.</summary>
    public const string AgentOnLinux = "vdi-harness-age";

    /// <summary>Finds the users who run an agent, except the monitor's own user.</summary>
    /// <typeparam name="TOwner">A uid on Linux, a session's id on Windows.</typeparam>
    /// <returns>The user's name for each such owner.</returns>
    public static Dictionary<TOwner, string> Among<TOwner>(
        IEnumerable<(TOwner Owner, string Name)> processes,
        Func<TOwner, string?> userOf,
        string monitorUser
    )
        where TOwner : notnull
    {
        var users = new Dictionary<TOwner, string>();
        var owners = processes.Where(process => IsAgent(process.Name)).Select(process => process.Owner);
        foreach (var owner in owners.Distinct())
        {
            var user = userOf(owner);
            if (user is not null && !user.Equals(monitorUser, StringComparison.OrdinalIgnoreCase))
                users[owner] = user;
        }

        return users;
    }

    public static bool IsAgent(string process) =>
        process.Equals(Agent, StringComparison.OrdinalIgnoreCase)
        || process.Equals(WindowlessAgent, StringComparison.OrdinalIgnoreCase);
}
