using System.Net;
using System.Text.Json;
using System.Xml;
using System.Xml.Linq;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <param name="AssignUrl">Only a desktop that is assigned on first use has one, until it is assigned.</param>
internal sealed record Resource(string Id, string Name, string? StatusUrl, string? LaunchUrl, string? AssignUrl);

/// <summary>
/// What StoreFront's replies say. It reports most failures with status 200, and its real XML has namespaces that its
/// documentation lacks.
/// </summary>
internal static class StoreReplies
{
    private const int MostNamesShown = 20;
    private const int LongestErrorId = 60;
    private const double DefaultPauseSeconds = 5;
    private const double ShortestPauseSeconds = 0.2;
    private const double LongestPauseSeconds = 60;

    public static XElement Xml(SiteReply reply) => Parsed(reply, () => ForeignXml.Parse(reply.Text));

    public static JsonElement Json(SiteReply reply) =>
        Parsed(reply, () => JsonSerializer.Deserialize<JsonElement>(reply.Text));

    public static IEnumerable<XElement> All(this XElement parent, string name) =>
        parent.Descendants().Where(element => element.Name.LocalName == name);

    public static string? Text(this XElement? parent, string name) => parent?.All(name).FirstOrDefault()?.Value.Trim();

    public static string? Text(this JsonElement json, string name)
    {
        if (json.ValueKind != JsonValueKind.Object || !json.TryGetProperty(name, out var value))
            return null;
        return value.ValueKind == JsonValueKind.Null ? null : value.ToString();
    }

    public static string? Url(XElement configuration, string element, string attribute) =>
        configuration.All(element).FirstOrDefault()?.Attribute(attribute)?.Value;

    /// <summary>Finds the wanted resource by its exact id, or else by its name, taken literally.</summary>
    public static Resource Choose(JsonElement list, string wanted)
    {
        var offered = EnabledResources(list);
        if (offered.Find(resource => resource.Id == wanted) is { } exact)
            return exact;

        var matches = offered.FindAll(resource => resource.Name.Equals(wanted, StringComparison.OrdinalIgnoreCase));
        if (matches.Count == 1)
            return matches[0];

        // A user who may have several desktops of a group is offered another beside the one that is assigned.
        var assigned = matches.FindAll(resource => resource.AssignUrl is null);
        if (assigned.Count == 1)
            return assigned[0];

        if (matches.Count == 0)
        {
            var names = offered.Take(MostNamesShown).Select(resource => $"'{resource.Name}'");
            var instead = offered.Count == 0 ? "nothing at all" : string.Join(", ", names);
            throw new LaunchException(
                SessionEnd.Misconfigured,
                $"the store offers no '{wanted}' (target.resource), but {instead}"
            );
        }

        var ids = string.Join(", ", matches.Select(resource => resource.Id));
        throw new LaunchException(
            SessionEnd.Misconfigured,
            $"the store offers '{wanted}' more than once. Give one of its ids in target.resource: {ids}"
        );
    }

    /// <returns>How long to wait before asking again; null when the session can be launched.</returns>
    public static TimeSpan? Wait(JsonElement status) =>
        status.Text("status") switch
        {
            "success" => null,
            "retry" => RetryPause(status),
            _ => throw Refusal(status.Text("errorId")),
        };

    private static TimeSpan RetryPause(JsonElement status)
    {
        if (!double.TryParse(status.Text("pollTimeout"), out var seconds) || !double.IsFinite(seconds))
            return TimeSpan.FromSeconds(DefaultPauseSeconds);
        return TimeSpan.FromSeconds(Math.Clamp(seconds, ShortestPauseSeconds, LongestPauseSeconds));
    }

    private static List<Resource> EnabledResources(JsonElement list)
    {
        if (list.ValueKind != JsonValueKind.Object || !list.TryGetProperty("resources", out var resources))
            return [];
        if (resources.ValueKind != JsonValueKind.Array)
            return [];

        return resources
            .EnumerateArray()
            .Where(resource => resource.Text("disabled") != "True")
            .Select(resource => new Resource(
                Id: resource.Text("id") ?? "",
                Name: resource.Text("name") ?? "",
                StatusUrl: resource.Text("launchstatusurl"),
                LaunchUrl: resource.Text("launchurl"),
                AssignUrl: resource.Text("assigndesktopurl")
            ))
            .ToList();
    }

    /// <summary>The list of ids is open, and one that is not known here does not stop the run.</summary>
    private static LaunchException Refusal(string? id) =>
        id switch
        {
            "NotLicensed" => new(SessionEnd.Unlicensed, $"the broker has no licence for the session ({id})"),
            "WorkstationInMaintenance" or "AppRemoved" => new(
                SessionEnd.Misconfigured,
                $"the resource is in maintenance mode, disabled or removed ({id})"
            ),
            "NoMoreActiveSessions" => new(
                SessionEnd.BrokerRefused,
                $"the user may have no more sessions, so one is probably left over ({id})"
            ),
            null => NoMachine("it gave no reason"),
            _ => NoMachine(id[..Math.Min(id.Length, LongestErrorId)]),
        };

    private static LaunchException NoMachine(string reason) =>
        new(SessionEnd.BrokerRefused, $"the broker has no machine available ({reason})");

    /// <summary>The reply's text stays out of any error, since it may hold a ticket.</summary>
    private static T Parsed<T>(SiteReply reply, Func<T> parse)
    {
        var path = reply.Address.AbsolutePath;
        if (reply.Status == HttpStatusCode.NotFound)
        {
            throw new LaunchException(
                SessionEnd.Misconfigured,
                $"the store has no {path}. "
                    + "target.address must be that of its website, such as https://HOST/Citrix/StoreWeb/"
            );
        }

        if (reply.Status != HttpStatusCode.OK)
        {
            throw new LaunchException(
                SessionEnd.BrokerRefused,
                $"the store answered {path} with status {(int)reply.Status}"
            );
        }

        try
        {
            return parse();
        }
        catch (Exception error) when (error is JsonException or XmlException)
        {
            var content = reply.IsPage ? "a web page" : "an unexpected reply";
            throw new LaunchException(SessionEnd.BrokerRefused, $"the store answered {path} with {content}");
        }
    }
}
