using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Net;
using Harness.Launching;
using Harness.Protocol.Settings;

namespace Harness.Control.Scenarios;

public sealed record ControllerSettings
{
    private const int AnyFreePort = 0;
    private const int UsualPort = 7443;
    private const int UsualLivePort = 7444;

    [Description(
        "The IP address and port to listen on. The default is 127.0.0.1:7443, and any free port for local sessions."
    )]
    public string? Listen { get; init; }

    [Description(
        "The https address by which session hosts reach the controller. The default is the one it listens on."
    )]
    public string? Url { get; init; }

    [Description(
        "The IP address and port of the live page, or off. It has no password. "
            + "The default is 127.0.0.1:7444, or any free port."
    )]
    public string? Live { get; init; }

    [
        Description(
            "The folder with the controller's certificate and key. "
                + "The default is vdi-harness in the user's local application data."
        ),
        LocalPath
    ]
    public string? Identity { get; init; }

    [
        Description(
            "Where to write the settings file for agents. The default is agent-settings.json in the identity folder."
        ),
        LocalPath
    ]
    public string? AgentSettings { get; init; }

    [Description("How often agents report, and monitors take a sample."), Range(0.1, 300)]
    public TimeSpan Heartbeat { get; init; } = TimeSpan.FromSeconds(5);

    [
        Description(
            "How long an agent goes on without the controller before it logs off. "
                + "The default is 2m, and 5s for local sessions."
        ),
        Range(1, 86_400)
    ]
    public TimeSpan? Patience { get; init; }

    /// <summary>Null when <see cref="Listen"/> is no IP address with a port.</summary>
    internal IPEndPoint? Endpoint(Target target)
    {
        if (Listen is not null)
            return Parse(Listen);
        var port = target.Connector == ConnectorKind.Local ? AnyFreePort : UsualPort;
        return new IPEndPoint(IPAddress.Loopback, port);
    }

    internal IPEndPoint? LiveEndpoint() => Live is null ? new(IPAddress.Loopback, UsualLivePort) : Parse(Live);

    internal TimeSpan PatienceWith(Target target) =>
        Patience ?? TimeSpan.FromSeconds(target.Connector == ConnectorKind.Local ? 5 : 120);

    internal static bool IsEveryInterface(IPEndPoint endpoint) =>
        endpoint.Address.Equals(IPAddress.Any) || endpoint.Address.Equals(IPAddress.IPv6Any);

    private static IPEndPoint? Parse(string text)
    {
        var numeric = text.Replace("localhost", "127.0.0.1", StringComparison.OrdinalIgnoreCase);
        if (!IPEndPoint.TryParse(numeric, out var endpoint))
            return null;

        // An address without a port parses too, as port 0.
        var hasPort = text.EndsWith($":{endpoint.Port}", StringComparison.Ordinal);
        return hasPort ? endpoint : null;
    }
}
