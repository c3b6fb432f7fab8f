using System.Xml.Linq;
using Harness.Protocol;

namespace Harness.Monitoring.VSphere;

/// <summary>Some properties of one object. One that is unset, or that the server does not know, is null.</summary>
internal sealed class ObjectProperties(XElement content, VSphereSession session)
{
    private const int MostPages = 10_000;

    private readonly ILookup<string?, XElement?> _values = content
        .All("propSet")
        .ToLookup(each => each.Text("name"), each => each.At("val"));

    public ManagedObjectRef Object { get; } = ManagedObjectRef.Of(content.At("obj")) ?? new("", "");

    /// <exception cref="RunFailedException">The server has this property, and could not or would not give
    /// it.</exception>
    public XElement? this[string path]
    {
        get
        {
            if (FaultOf(path) is not { } fault)
                return IfReadable(path);

            var name = IfReadable("name")?.Value ?? Object.Id;
            throw session.Failure($"RetrievePropertiesEx ({path} of {name})", fault);
        }
    }

    /// <summary>Null for an unreadable property too, so use it only where no decision rests on the value.</summary>
    public XElement? IfReadable(string path) => _values[path].FirstOrDefault();

    public static async Task<ObjectProperties> OfAsync(
        VSphereSession session,
        ManagedObjectRef one,
        string[] paths,
        CancellationToken cancel
    )
    {
        var found = await ReadAsync(session, one.Type, paths, [one.As("obj")], cancel);
        return found.FirstOrDefault() ?? new(Soap.Element("objects"), session);
    }

    /// <summary>The properties of each object that the parent lists, such as a host's VMs.</summary>
    /// <param name="list">The parent's property that lists them.</param>
    public static Task<List<ObjectProperties>> UnderAsync(
        VSphereSession session,
        ManagedObjectRef parent,
        string list,
        string type,
        string[] paths,
        CancellationToken cancel
    )
    {
        var toChildren = Soap.Typed(
            "selectSet",
            "TraversalSpec",
            Soap.Element("type", parent.Type),
            Soap.Element("path", list),
            Soap.Element("skip", false)
        );
        var withoutParent = Soap.Element("skip", true);
        return ReadAsync(session, type, paths, [parent.As("obj"), withoutParent, toChildren], cancel);
    }

    private static async Task<List<ObjectProperties>> ReadAsync(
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

        // A server may page without being asked to.
        var token = pages.FirstOrDefault().Text("token");
        while (!string.IsNullOrEmpty(token) && pages.Count < MostPages)
        {
            var page = await NextPageAsync(session, collector, token, cancel);
            pages.Add(page);
            token = page.Text("token");
        }

        return [.. pages.SelectMany(page => page.All("objects")).Select(each => new ObjectProperties(each, session))];
    }

    /// <summary>A token dies with its session, and the whole read then fails.</summary>
    private static async Task<XElement> NextPageAsync(
        VSphereSession session,
        ManagedObjectRef collector,
        string token,
        CancellationToken cancel
    )
    {
        var reply = await session.CallAsync(
            "ContinueRetrievePropertiesEx",
            collector,
            [Soap.Element("token", token)],
            cancel,
            tolerated: "InvalidArgument"
        );
        if (reply.Count == 0)
            throw new RunFailedException(
                $"{session.Server.Authority} ended the session in the middle of a paged reply."
            )
            {
                MayPass = true,
            };
        return reply[0];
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
