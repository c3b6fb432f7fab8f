using System.Text.Json;

namespace Harness.Launching.Remote;

/// <summary>
/// What a launcher's operator lets controllers start: the stock clients as they are, and the commands of some targets.
/// </summary>
internal sealed class TargetAllowList(IReadOnlyList<Target> allowed)
{
    private static readonly ConnectorKind[] StockConnectors =
    [
        OperatingSystem.IsWindows() ? ConnectorKind.Mstsc : ConnectorKind.Rdp,
        ConnectorKind.Freerdp,
        ConnectorKind.Citrix,
        ConnectorKind.Browser,
    ];

    private readonly List<Target> _all =
    [
        .. StockConnectors.Select(kind => new Target { Connector = kind }),
        .. allowed.Where(target => target.Connector is not (ConnectorKind.Local or ConnectorKind.Model)),
    ];

    /// <summary>The names of the allowed connectors, with commas between.</summary>
    public string Connectors =>
        string.Join(", ", _all.Select(target => target.Connector.ToString().ToLowerInvariant()).Distinct());

    public bool Allows(Target target) => _all.Exists(known => Commands(known) == Commands(target));

    /// <summary>Every key that names a program, or gives one an argument.</summary>
    private static string Commands(Target target) =>
        JsonSerializer.Serialize(
            new
            {
                target.Connector,
                target.Client,
                target.Options,
                target.Stop,
                target.PasswordVia,
                target.Browser,
                target.SignWith,
            }
        );
}
