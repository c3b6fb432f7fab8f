using System.Net.Sockets;
using Harness.Protocol;

namespace Harness.Launching.Connectors;

internal static class Reachability
{
    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(10);

    /// <summary>Behind a gateway, that is all that the launcher can reach.</summary>
    public static Task RequireRdpAsync(Target target, CancellationToken cancel) =>
        (target with { Address = target.Gateway ?? target.Address }).Endpoint() is { } first
            ? RequireAsync(
                first.IdnHost,
                first.Port > 0 ? first.Port
                    : target.Gateway is null ? 3389
                    : 443,
                cancel
            )
            : Task.CompletedTask;

    /// <summary>Clients report a dead address and a dropped logon alike, so the address is tried first, on its own.</summary>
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
                $"Nothing answers at {host}:{port} ({error.Message.TrimEnd('.')}). Check target.address, that the host is up, and the firewalls between."
            )
            {
                MayPass = true,
            };
        }
    }
}
