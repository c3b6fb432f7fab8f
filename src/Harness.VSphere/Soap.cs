using System.Globalization;
using System.Xml;
using System.Xml.Linq;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <param name="Kind">Such as InvalidLogin. The text is translated, so only this is fit to branch on.</param>
internal sealed record Fault(string Kind, string Text);

/// <summary>The XML of the vSphere API.</summary>
internal static class Soap
{
    private static readonly XNamespace Vim = "urn:vim25";
    private static readonly XNamespace Envelopes = "http://schemas.xmlsoap.org/soap/envelope/";
    private static readonly XNamespace Instance = "http://www.w3.org/2001/XMLSchema-instance";

    public static XElement Element(string name, params object?[] content) => new(Vim + name, content);

    public static XElement Typed(string name, string type, params object?[] content) =>
        Element(name, new XAttribute(Instance + "type", type), content);

    public static string Request(string method, ManagedObjectRef on, object?[] arguments) =>
        new XElement(
            Envelopes + "Envelope",
            new XAttribute(XNamespace.Xmlns + "soapenv", Envelopes),
            new XAttribute(XNamespace.Xmlns + "xsi", Instance),
            new XAttribute(XNamespace.Xmlns + "xsd", "http://www.w3.org/2001/XMLSchema"),
            new XElement(Envelopes + "Body", Element(method, on.As("_this"), arguments))
        ).ToString(SaveOptions.DisableFormatting);

    public static (List<XElement> Values, Fault? Fault) Reply(string xml)
    {
        var answer = ForeignXml.Parse(xml).At("Body")?.Elements().FirstOrDefault()
            ?? throw new XmlException("It has no SOAP body.");
        var values = answer.All("returnval").ToList();
        if (answer.Name.LocalName == "Fault")
        {
            var kind = answer.At("detail")?.Elements().FirstOrDefault().TypeName() ?? "Fault";
            return (values, new Fault(kind, answer.Text("faultstring") ?? ""));
        }

        // A session that has expired can get a reply without a fault, in which every property is missing.
        var expired = values
            .SelectMany(value => value.All("objects"))
            .SelectMany(each => each.All("missingSet"))
            .Any(missing => missing.At("fault.fault").TypeName() == "NotAuthenticated");
        return (values, expired ? new Fault("NotAuthenticated", "The session has expired.") : null);
    }

    /// <summary>The first version that a server lists may be a build's own name.</summary>
    public static string? NewestVersion(string xml) =>
        ForeignXml
            .Parse(xml)
            .All("namespace")
            .Where(each => each.Text("name") == Vim.NamespaceName)
            .Descendants("version")
            .Max(version => Version.TryParse(version.Value, out var number) ? number : null)
            ?.ToString();

    public static IEnumerable<XElement> All(this XElement? parent, string name) =>
        parent?.Elements().Where(child => child.Name.LocalName == name) ?? [];

    /// <param name="path">Names with dots between.</param>
    public static XElement? At(this XElement? parent, string path) =>
        path.Split('.').Aggregate(parent, (element, name) => element.All(name).FirstOrDefault());

    public static string? Text(this XElement? parent, string path) => parent.At(path)?.Value;

    public static string? TypeName(this XElement? element) => element?.Attribute(Instance + "type")?.Value;

    public static long? Whole(string? text) => long.TryParse(text, out var number) ? number : null;

    public static bool? Flag(string? text) =>
        text is null ? null : text is "1" || text.Equals("true", StringComparison.OrdinalIgnoreCase);

    public static DateTimeOffset? Time(string? text) =>
        DateTimeOffset.TryParse(text, null, DateTimeStyles.AssumeUniversal, out var time) ? time : null;
}
