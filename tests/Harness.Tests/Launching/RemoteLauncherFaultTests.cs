using System.Security.Cryptography;
using Harness.Launching;
using Harness.Launching.Remote;
using Harness.Protocol.Messages;
using NATS.Client.Core;

namespace Harness.Tests.Launching;

public sealed class RemoteLauncherFaultTests
{
    [Fact]
    public async Task A_fault_in_following_a_launcher_ends_its_sessions_and_those_that_come_later()
    {
        const string Closed = "nats://127.0.0.1:1";
        var limit = TimeSpan.FromMinutes(1);
        await using var nats = new NatsConnection(new() { Url = Closed });
        using var launcher = new RemoteLauncher(nats, new("id", "far", "", "2", "", "", ""), "run", limit);
        var order = new SessionOrder(new("ann", null), 1, _ => { });
        var choice = new LauncherChoice(() => launcher, () => true, limit);
        var before = new RemoteClient(order, choice);

        await Assert.ThrowsAsync<CryptographicException>(() =>
            launcher.KeepInTouchAsync(() => throw new CryptographicException("bad key"), _ => { }, default)
        );
        var after = new RemoteClient(order, choice);

        Assert.True(launcher.IsLost);
        foreach (var client in new[] { before.Client, after.Client })
        {
            Assert.Equal(SessionEnd.Disconnected, (await client.Exited.WaitAsync(limit)).Meaning);
            Assert.Null(await client.CloseAsync(limit));
        }
    }
}
