using System.Xml.Linq;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>Some properties of one object. One that is unset, or that the server does not know, is null.</summary>
internal sealed class Properties(XElement content, VSphereSession session)
{
    private readonly ILookup<string?, XElement?> _values = content
        .All("propSet")
        .ToLookup(each => each.Text("name"), each => each.At("val"));

    public Managed Object { get; } = Managed.Of(content.At("obj")) ?? new("", "");

    /// <exception cref="RunFailedException">The server has this property, and could not or would not give it.</exception>
    public XElement? this[string path] =>
        FaultOf(path) is { } fault
            ? throw session.Failure($"RetrievePropertiesEx ({path} of {IfReadable("name")?.Value ?? Object.Id})", fault)
            : IfReadable(path);

    /// <summary>Only for a property that nothing rests on.</summary>
    public XElement? IfReadable(string path) => _values[path].FirstOrDefault();

    public static async Task<Properties> OfAsync(
        VSphereSession session,
        Managed one,
        string[] paths,
        CancellationToken cancel
    ) =>
        (await ReadAsync(session, one.Type, paths, [one.As("obj")], cancel)).FirstOrDefault()
        ?? new(Soap.Element("objects"), session);

    /// <summary>Of the objects that one of the parent's properties lists.</summary>
    public static Task<List<Properties>> UnderAsync(
        VSphereSession session,
        Managed parent,
        string list,
        string type,
        string[] paths,
        CancellationToken cancel
    ) =>
        ReadAsync(
            session,
            type,
            paths,
            [
                parent.As("obj"),
                Soap.Element("skip", true),
                Soap.Typed(
                    "selectSet",
                    "TraversalSpec",
                    Soap.Element("type", parent.Type),
                    Soap.Element("path", list),
                    Soap.Element("skip", false)
                ),
            ],
            cancel
        );

    private static async Task<List<Properties>> ReadAsync(
        VSphereSession session,
        string type,
        string[] paths,
        XElement[] objects,
        CancellationToken cancel
    )
    {
        var collector = await session.ManagerAsync("propertyCollector", cancel);
        var wanted = Soap.Element(
            "specSet",
            Soap.Element("propSet", Soap.Element("type", type), paths.Select(path => Soap.Element("pathSet", path))),
            Soap.Element("objectSet", [.. objects])
        );
        var pages = await session.CallAsync(
            "RetrievePropertiesEx",
            collector,
            [wanted, Soap.Element("options")],
            cancel,
            tolerated: paths.Length == 1 ? "InvalidProperty" : null
        );
        // A server may page without being asked to. A token dies with its session, and the whole read then fails.
        for (
            var page = pages.FirstOrDefault();
            page.Text("token") is [_, ..] token && pages.Count < 10_000;
            pages.Add(page)
        )
        {
            page = (
                await session.CallAsync(
                    "ContinueRetrievePropertiesEx",
                    collector,
                    [Soap.Element("token", token)],
                    cancel,
                    tolerated: "InvalidArgument"
                )
            ).FirstOrDefault()
                ?? throw new RunFailedException($"{session.Server.Authority} dropped a list halfway.")
                {
                    MayPass = true,
                };
        }
        return [.. pages.SelectMany(page => page.All("objects")).Select(each => new Properties(each, session))];
    }

    private Fault? FaultOf(string path)
    {
        var missing = content.All("missingSet").FirstOrDefault(each => each.Text("path") == path);
        var kind = missing.At("fault.fault").TypeName() ?? "Fault";
        if (missing is null || kind == "InvalidProperty")
            return null;
        return new(kind, missing.Text("fault.localizedMessage") ?? "It gave no reason");
    }
}
