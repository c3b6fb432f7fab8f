using System.Diagnostics.Eventing.Reader;
using System.Runtime.Versioning;
using System.Security.Principal;
using System.Xml;
using System.Xml.Linq;
using Harness.Protocol.Messages;

namespace Harness.Agent.Sessions;

/// <summary>The task that Install-Agent.ps1 registers.</summary>
[SupportedOSPlatform("windows")]
internal static class WindowsLogonTask
{
    private const string History = "Microsoft-Windows-TaskScheduler/Operational";

    private static string DefinitionFile => Path.Combine(Environment.SystemDirectory, "Tasks", LogonTaskText.Name);

    /// <returns>Null when the monitor may not read it.</returns>
    public static LogonTask? Read(AccountName account)
    {
        try
        {
            return LogonTaskText.IsEnabled(Definition()) ? LastRun(account) : new LogonTask(LogonTaskState.Disabled);
        }
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            return new LogonTask(LogonTaskState.Missing);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or XmlException)
        {
            return null;
        }
    }

    public static string? GroupSid()
    {
        try
        {
            var group = LogonTaskText.Group(Definition());
            if (group is null || group.StartsWith("S-1-", StringComparison.Ordinal))
                return group;

            return new NTAccount(group).Translate(typeof(SecurityIdentifier)).Value;
        }
        catch (SystemException)
        {
            return null;
        }
    }

    /// <summary>Read as text, since the file need not have the encoding that it declares.</summary>
    private static XDocument Definition() => XDocument.Parse(File.ReadAllText(DefinitionFile));

    private static LogonTask LastRun(AccountName account)
    {
        try
        {
            using var history = new EventLogConfiguration(History);
            if (!history.IsEnabled)
                return new LogonTask(LogonTaskState.NoHistory);

            var newestFirst = new EventLogQuery(History, PathType.LogName, LogonTaskText.Query)
            {
                ReverseDirection = true,
            };
            using var reader = new EventLogReader(newestFirst);
            while (true)
            {
                using var record = reader.ReadEvent();
                if (record is null)
                    return new LogonTask(LogonTaskState.NotFired);

                var fields = record.Properties.Select(field => (object?)field.Value).ToList();
                if (LogonTaskText.FromEvent(record.Id, fields, record.TimeCreated, account) is { } run)
                    return run;
            }
        }
        catch (Exception error)
            when (error is EventLogException or UnauthorizedAccessException or EntryPointNotFoundException)
        {
            return new LogonTask(LogonTaskState.NoHistory);
        }
    }
}
