using System.Net;
using System.Text.Json;
using System.Xml;
using System.Xml.Linq;
using Harness.Protocol;
using Harness.Protocol.Messages;

namespace Harness.Launching.Citrix;

/// <param name="AssignUrl">Only a desktop that is assigned on first use has one, until it is assigned.</param>
internal sealed record Resource(string Id, string Name, string? StatusUrl, string? LaunchUrl, string? AssignUrl);

/// <summary>What StoreFront's replies say. It reports most failures with status 200, and its real XML has namespaces that its documentation lacks.</summary>
internal static class StoreReplies
{
    public static XElement Xml(Reply reply) => Parsed(reply, () => ForeignXml.Parse(reply.Text));

    public static JsonElement Json(Reply reply) =>
        Parsed(reply, () => JsonSerializer.Deserialize<JsonElement>(reply.Text));

    public static IEnumerable<XElement> All(this XElement parent, string name) =>
        parent.Descendants().Where(element => element.Name.LocalName == name);

    public static string? Text(this XElement? parent, string name) => parent?.All(name).FirstOrDefault()?.Value.Trim();

    public static string? Text(this JsonElement json, string name) =>
        json.ValueKind == JsonValueKind.Object
        && json.TryGetProperty(name, out var value)
        && value.ValueKind != JsonValueKind.Null
            ? value.ToString()
            : null;

    public static string? Url(XElement configuration, string element, string attribute) =>
        configuration.All(element).FirstOrDefault()?.Attribute(attribute)?.Value;

    /// <summary>By its exact id, or else its name, taken literally.</summary>
    public static Resource Choose(JsonElement list, string wanted)
    {
        var offered =
            list.ValueKind == JsonValueKind.Object
            && list.TryGetProperty("resources", out var resources)
            && resources.ValueKind == JsonValueKind.Array
                ? resources
                    .EnumerateArray()
                    .Where(each => each.Text("disabled") != "True")
                    .Select(each => new Resource(
                        each.Text("id") ?? "",
                        each.Text("name") ?? "",
                        each.Text("launchstatusurl"),
                        each.Text("launchurl"),
                        each.Text("assigndesktopurl")
                    ))
                    .ToList()
                : [];
        var matches = offered.Find(each => each.Id == wanted) is { } exact
            ? [exact]
            : offered.FindAll(each => each.Name.Equals(wanted, StringComparison.OrdinalIgnoreCase));
        // A user who may have several desktops of a group is offered another beside the one that is assigned.
        if (matches.FindAll(each => each.AssignUrl is null) is [var assigned])
            return assigned;
        return matches switch
        {
            [var only] => only,
            [] => throw new LaunchException(
                SessionEnd.Misconfigured,
                $"the store offers no '{wanted}' (target.resource), but {(offered.Count == 0 ? "nothing at all" : string.Join(", ", offered.Take(20).Select(each => $"'{each.Name}'")))}"
            ),
            var several => throw new LaunchException(
                SessionEnd.Misconfigured,
                $"the store offers '{wanted}' more than once. Give one of its ids in target.resource: {string.Join(", ", several.Select(each => each.Id))}"
            ),
        };
    }

    /// <returns>How long to wait before asking again; null when the session can be launched.</returns>
    public static TimeSpan? Wait(JsonElement status) =>
        status.Text("status") switch
        {
            "success" => null,
            "retry" => TimeSpan.FromSeconds(
                double.TryParse(status.Text("pollTimeout"), out var seconds) && double.IsFinite(seconds)
                    ? Math.Clamp(seconds, 0.2, 60)
                    : 5
            ),
            _ => throw Refusal(status.Text("errorId")),
        };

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
            _ => new(
                SessionEnd.BrokerRefused,
                $"the broker has no machine available ({id?[..Math.Min(id.Length, 60)] ?? "it gave no reason"})"
            ),
        };

    /// <summary>The text stays out of the message, since it may hold a ticket.</summary>
    private static T Parsed<T>(Reply reply, Func<T> parse)
    {
        try
        {
            return reply.Status == HttpStatusCode.OK ? parse() : throw new JsonException();
        }
        catch (Exception error) when (error is JsonException or XmlException)
        {
            throw reply.Status switch
            {
                HttpStatusCode.NotFound => new LaunchException(
                    SessionEnd.Misconfigured,
                    $"the store has no {reply.Address.AbsolutePath}. target.address must be that of its website, such as https://HOST/Citrix/StoreWeb/"
                ),
                HttpStatusCode.OK => new LaunchException(
                    SessionEnd.BrokerRefused,
                    $"the store answered {reply.Address.AbsolutePath} with {(reply.IsPage ? "a web page" : "something else than expected")}"
                ),
                var status => new LaunchException(
                    SessionEnd.BrokerRefused,
                    $"the store answered {reply.Address.AbsolutePath} with status {(int)status}"
                ),
            };
        }
    }
}
