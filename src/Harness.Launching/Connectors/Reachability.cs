using System.Net.Sockets;
using Harness.Protocol;

namespace Harness.Launching.Connectors;

/// <summary>Tests that something listens at a target's address, before any client is started.</summary>
internal static class Reachability
{
    private const int RdpPort = 3389;
    private const int GatewayPort = 443;

    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(10);

    /// <summary>Tries the gateway if there is one, since the launcher can reach nothing behind it.</summary>
    public static Task RequireRdpAsync(Target target, CancellationToken cancel)
    {
        var hasGateway = target.Gateway is not null;
        var firstHop = hasGateway ? target.GatewayEndpoint() : target.Endpoint();
        if (firstHop is null)
            return Task.CompletedTask;

        var usualPort = hasGateway ? GatewayPort : RdpPort;
        var port = firstHop.Port > 0 ? firstHop.Port : usualPort;
        return RequireAsync(firstHop.IdnHost, port, cancel);
    }

    /// <summary>
    /// Clients report a dead address and a dropped logon alike, so the address is tried first, on its own.
    /// </summary>
    public static async Task RequireAsync(string host, int port, CancellationToken cancel)
    {
        try
        {
            using var socket = new TcpClient();
            await socket.ConnectAsync(host, port, cancel).AsTask().WaitAsync(Limit, cancel);
        }
        catch (Exception error) when (error is SocketException or TimeoutException)
        {
            throw new RunFailedException(
                $"Nothing answers at {host}:{port} ({error.Message.TrimEnd('.')}). "
                    + "Check target.address, that the host is up, and the firewalls between."
            )
            {
                MayPass = true,
            };
        }
    }
}
