using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using Harness.Launching.Remote;
using Harness.Protocol.Settings;

namespace Harness.Control.Scenarios;

public sealed record LauncherSettings
{
    [Description("The nats-server that the launchers dial, such as tls://nats.lab.example:4222."), Required]
    public string Server { get; init; } = "";

    [Description("The least number of launchers. All launchers in the group are used."), Range(1, 1000)]
    public int MinCount { get; init; } = 1;

    [Description("Only the launchers that were started with this --group.")]
    public string Group { get; init; } = "default";

    [Description("The user on the nats-server.")]
    public string? User { get; init; }

    [Description("Where to find the user's password. Without a user, it is the server's token.")]
    public PasswordSource? Password { get; init; }

    [Description("In place of a user, a NATS .creds file."), LocalPath]
    public string? Credentials { get; init; }

    [
        Description(
            "The certificate of the CA that signed the server's certificate, if this machine does not trust that CA."
        ),
        LocalPath
    ]
    public string? Ca { get; init; }

    [Description("How long a launcher may be silent before its sessions are given up."), Range(5, 3600)]
    public TimeSpan Patience { get; init; } = TimeSpan.FromSeconds(45);

    /// <param name="key">What to call the password's place in a message.</param>
    public NatsAccess Access(string key) => new(Server, User, Password?.Read(key), Credentials, Ca);
}
