using System.Globalization;
using System.Text.RegularExpressions;
using System.Xml;
using System.Xml.Linq;
using Harness.Analysis.Logons;
using Harness.Protocol;
using Harness.Protocol.Windows;

namespace Harness.Monitoring.Events;

/// <summary>Reads one event as Windows renders it, whether a monitor sent it or a file holds it.</summary>
public static partial class EventXml
{
    /// <param name="happened">Null for an event that tells nothing about logons.</param>
    /// <returns>Whether it is an event at all.</returns>
    public static bool TryRead(string xml, out LogEvent? happened)
    {
        happened = null;
        XElement root;
        try
        {
            // Windows passes control characters through, and now and then an ampersand in a policy's name.
            root = ForeignXml.Parse(NotXml().Replace(xml, " "));
        }
        catch (XmlException)
        {
            return false;
        }

        var system = root.Elements()
            .Where(element => element.Name.LocalName == "System")
            .Elements()
            .ToLookup(element => element.Name.LocalName);
        string? Of(string element, string? attribute = null) =>
            system[element]
                .Select(found => attribute is null ? found.Value : found.Attribute(attribute)?.Value)
                .FirstOrDefault()
                ?.Trim();

        var hasId = int.TryParse(Of("EventID"), out var id);
        var time = Of("TimeCreated", "SystemTime");
        var hasTime = DateTimeOffset.TryParse(time, null, DateTimeStyles.AssumeUniversal, out var at);
        if (!hasId || !hasTime || at.Year is < 1970 or > 3000)
            return false;

        var provider = Of("Provider", "Name");
        var log = LogonLog.All.FirstOrDefault(known =>
            known.Provider.Equals(provider, StringComparison.OrdinalIgnoreCase) && known.Has(id)
        );
        if (log is not null)
        {
            var bare = new LogEvent(log.Source, id, at.ToUniversalTime(), Of("Computer") ?? "unnamed")
            {
                Sid = SidOfPerson(Of("Security", "UserID")),
                Activity = Id(Of("Correlation", "ActivityID")),
                ProcessId = Number(Of("Execution", "ProcessID")),
                ThreadId = Number(Of("Execution", "ThreadID")),
            };
            happened = WithData(bare, DataOf(root));
        }

        return true;
    }

    /// <summary>
    /// Most logs name their fields in an attribute, the session manager's by the element, and Citrix's not at all.
    /// </summary>
    private static ILookup<string, string> DataOf(XElement root) =>
        root.Elements()
            .Where(element => element.Name.LocalName is "EventData" or "UserData")
            .Descendants()
            .Where(element => !element.HasElements)
            .ToLookup(
                element => element.Attribute("Name")?.Value ?? element.Name.LocalName,
                element => element.Value.Trim(),
                StringComparer.OrdinalIgnoreCase
            );

    private static LogEvent? WithData(LogEvent bare, ILookup<string, string> data)
    {
        string? Text(params string[] names) =>
            names.SelectMany(name => data[name]).FirstOrDefault(value => value is not ("" or "-"));

        int? Whole(params string[] names)
        {
            var number = Number(Text(names));
            return number is >= 0 and <= int.MaxValue ? (int)number : null;
        }

        bool? Flag(params string[] names) =>
            Text(names) is { } flag ? flag is "1" || flag.Equals("true", StringComparison.OrdinalIgnoreCase) : null;

        return bare.Source switch
        {
            LogSource.SessionManager => bare with { User = Text("User"), Session = Whole("SessionID"), Sid = null },
            LogSource.UserProfile => bare with { Session = Whole("Session") },
            LogSource.Winlogon => bare with { Name = Text("SubscriberName"), Code = Whole("Event") },
            LogSource.Shell => bare with { Name = Text("TaskName") },
            LogSource.CitrixProfile => bare with { User = Text("Data"), Sid = null },
            LogSource.GroupPolicy => bare with
            {
                User = Text("PrincipalSamName"),
                Activity = bare.Activity ?? Id(Text("PolicyActivityId")),
                Session = Whole("SessionId"),
                Name = Text("CSEExtensionName"),
                Extension = Id(Text("CSEExtensionId")),
                Code = Whole("ScriptType"),
                // The misspelling is Microsoft's.
                Ms = Whole("CSEElaspedTimeInMilliSeconds"),
                Background = Flag("IsAsyncProcessing", "IsExtensionAsyncProcessing") ?? Flag("IsScriptSync") == false,
            },
            _ => ProgramStart(bare, name => Text(name)),
        };
    }

    private static LogEvent? ProgramStart(LogEvent bare, Func<string, string?> text)
    {
        var program = text("NewProcessName")?.Split('\\')[^1].ToLowerInvariant();
        if (!LogonLog.Programs.Contains(program))
            return null;

        // A program that a service starts for a user has that user as its target.
        var whose = SidOfPerson(text("TargetUserSid")) is not null ? "Target" : "Subject";
        var sid = SidOfPerson(text($"{whose}UserSid"));
        var user = sid is null ? null : text($"{whose}UserName");
        var domain = text($"{whose}DomainName");
        return bare with
        {
            Name = program,
            Sid = sid,
            User = user is null || domain is null ? user : $@"{domain}\{user}",
            ProcessId = Number(text("NewProcessId")),
            ParentId = Number(text("ProcessId")),
        };
    }

    /// <returns>Null for the SID of Windows itself or of a service.</returns>
    private static string? SidOfPerson(string? sid)
    {
        var upper = sid?.ToUpperInvariant() ?? "";
        var isLocalOrDomain = upper.StartsWith("S-1-5-21-", StringComparison.Ordinal);
        var isEntraId = upper.StartsWith("S-1-12-", StringComparison.Ordinal);
        return isLocalOrDomain || isEntraId ? upper : null;
    }

    /// <summary>Events outside any activity carry zeros.</summary>
    private static Guid? Id(string? text) => Guid.TryParse(text, out var id) && id != default ? id : null;

    private static long? Number(string? text)
    {
        if (text is ['0', 'x' or 'X', .. var digits])
            return long.TryParse(digits, NumberStyles.HexNumber, null, out var hex) ? hex : null;
        return long.TryParse(text, out var plain) ? plain : null;
    }

    /// <summary>A control character, a reference to one, or an ampersand that starts no reference.</summary>
    [GeneratedRegex(
        @"[\x00-\x08\x0B\x0C\x0E-\x1F\uFFFE\uFFFF]"
            + "|&#(x0*1?[0-9a-fA-F]|0*[12]?[0-9]);"
            + "|&(?!(amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)"
    )]
    private static partial Regex NotXml();
}
