using System.Net.Sockets;
using System.Security.Cryptography;
using Harness.Logging;
using Harness.Protocol;
using NATS.Client.Core;

namespace Harness.Launching.Remote;

/// <summary>
/// How a controller or a launcher logs on to the nats-server. Not a record, so that printing it never shows the
/// password.
/// </summary>
/// <param name="password">Without a user, it is the server's token.</param>
public sealed class NatsAccess(string server, string? user, string? password, string? credentialsFile, string? caFile)
{
    /// <returns>What is wrong with that address, in words that go on from the name of its key.</returns>
    public static string? Problem(string server)
    {
        const string WrongForm = "must be like tls://nats.lab.example:4222, with no user or password.";
        if (!Uri.TryCreate(server, UriKind.Absolute, out var url))
            return WrongForm;
        if (url is not { Scheme: "tls" or "nats", UserInfo: "", Host.Length: > 0 })
            return WrongForm;

        if (url.Scheme != "tls" && !url.IsLoopback)
        {
            return "must start with tls:// for another machine, "
                + "since whoever can change that traffic could ask for the accounts' passwords.";
        }

        return null;
    }

    /// <summary>Once it has connected, it connects again by itself for as long as it takes.</summary>
    internal async Task<NatsConnection> ConnectAsync(string name)
    {
        Secrets.Add(password);
        NatsConnection? nats = null;
        try
        {
            nats = new NatsConnection(Options(name));
            nats.ConnectionOpened += (_, _) => Log($"The {name} is connected to {server}.");
            nats.ConnectionDisconnected += (_, _) => Log($"The connection of the {name} to {server} has ended.");
            await nats.ConnectAsync();
            return nats;
        }
        catch (Exception error)
            when (error is NatsException or IOException or UnauthorizedAccessException or CryptographicException)
        {
            if (nats is not null)
                await nats.DisposeAsync();

            var cause = error.GetBaseException();
            var message =
                $"The nats-server at {server} cannot be used ({cause.Message.TrimEnd('.')}). "
                + "Check that it runs, its certificate's authority, and the user and password.";
            throw new RunFailedException(message) { MayPass = IsTransient(cause) };
        }
    }

    /// <summary>For a server that is down, the library gives only the words "can not connect".</summary>
    private static bool IsTransient(Exception cause) =>
        cause is SocketException or TimeoutException or OperationCanceledException
        || cause.Message.StartsWith("can not connect", StringComparison.Ordinal);

    private static ValueTask Log(string text)
    {
        Logs.Launchers.Info(text);
        return default;
    }

    private NatsOpts Options(string name) =>
        new()
        {
            Url = server,
            Name = name,
            AuthOpts = new()
            {
                Username = user,
                Password = user is null ? null : password,
                Token = user is null ? password : null,
                CredsFile = credentialsFile,
            },
            TlsOpts = new() { CaFile = caFile },
            ConnectTimeout = TimeSpan.FromSeconds(5),
            // After a cut, a new connection is up sooner than TCP would mend the old one.
            PingInterval = TimeSpan.FromSeconds(3),
            ReconnectWaitMin = TimeSpan.FromMilliseconds(250),
            ReconnectWaitMax = TimeSpan.FromSeconds(1),
            IgnoreAuthErrorAbort = true,
        };
}
