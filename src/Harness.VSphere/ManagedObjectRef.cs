using System.Xml.Linq;

namespace Harness.Monitoring.VSphere;

/// <summary>An object on the server, such as a host, a VM or a task: the API's ManagedObjectReference.</summary>
internal sealed record ManagedObjectRef(string Type, string Id)
{
    public static ManagedObjectRef? Of(XElement? reference) =>
        reference?.Attribute("type") is { } type ? new(type.Value, reference.Value) : null;

    public static ManagedObjectRef OfVm(string id) => new("VirtualMachine", id);

    /// <summary>As an argument of a call.</summary>
    public XElement As(string name) => Soap.Element(name, new XAttribute("type", Type), Id);
}
