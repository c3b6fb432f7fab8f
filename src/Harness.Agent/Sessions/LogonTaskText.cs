using System.Xml.Linq;
using Harness.Protocol.Messages;

namespace Harness.Agent.Sessions;

/// <summary>Reads the logon task's definition, and the Task Scheduler's events.</summary>
internal static class LogonTaskText
{
    public const string Name = "vdi-harness-agent";

    private const int Started = 100;
    private const int FailedToStart = 101;
    private const int InstanceFailedToStart = 103;

    /// <summary>Asks for the task's starts within the last hour, which is longer than any logon.</summary>
    public static string Query { get; } =
        $"*[System[(EventID={Started} or EventID={FailedToStart} or EventID={InstanceFailedToStart})"
        + " and TimeCreated[timediff(@SystemTime) <= 3600000]]"
        + $@" and EventData[Data[@Name='TaskName']='\{Name}']]";

    public static bool IsEnabled(XDocument task) => Find(task, "Settings", "Enabled") != "false";

    /// <returns>A SID or a name.</returns>
    public static string? Group(XDocument task) => Find(task, "Principal", "GroupId");

    /// <param name="fields">In the order of the event's message.</param>
    /// <returns>Null when the event is of another user.</returns>
    public static LogonTask? FromEvent(int id, IReadOnlyList<object?> fields, DateTimeOffset? at, AccountName account)
    {
        // The user follows the task's name, except where the instance's id comes between. An error code is last.
        var userField = id == InstanceFailedToStart ? 2 : 1;
        var user = fields.ElementAtOrDefault(userField) as string;
        if (!new AccountName(user ?? "").User.Equals(account.User, StringComparison.OrdinalIgnoreCase))
            return null;

        return id == Started
            ? new LogonTask(LogonTaskState.Fired, at)
            : new LogonTask(LogonTaskState.Failed, at, fields[^1] as uint?);
    }

    private static string? Find(XDocument task, string parent, string name) =>
        task.Descendants()
            .FirstOrDefault(element => element.Name.LocalName == name && element.Parent?.Name.LocalName == parent)
            ?.Value.Trim();
}
