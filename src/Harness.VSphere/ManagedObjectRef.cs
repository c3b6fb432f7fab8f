using System.Xml.Linq;

namespace Harness.Monitoring.VSphere;

/// <summary>An object on the server, such as a host, a VM or a task: the API's ManagedObjectReference.</summary>
internal sealed record Managed(string Type, string Id)
{
    public static Managed? Of(XElement? reference) =>
        reference?.Attribute("type") is { } type ? new(type.Value, reference.Value) : null;

    public static Managed OfVm(string id) => new("VirtualMachine", id);

    /// <summary>As an argument of a call.</summary>
    public XElement As(string name) => Soap.Element(name, new XAttribute("type", Type), Id);
}
