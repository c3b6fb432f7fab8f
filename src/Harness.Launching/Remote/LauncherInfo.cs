using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using Harness.Protocol;
using NATS.Client.Core;

namespace Harness.Launching.Remote;

/// <summary>What a launcher says of itself, as the metadata of a NATS service.</summary>
/// <param name="Id">
/// New at each start, so a launcher that was restarted never gets the orders of the one before.
/// </param>
/// <param name="Key">
/// Its public key. Passwords are sealed with it, so not even a server that traces its messages sees them.
/// </param>
internal sealed record LauncherInfo(
    string Id,
    string Name,
    string Group,
    string Capacity,
    string Connectors,
    string Version,
    string Key
)
{
    public const string Service = "vdi-harness-launcher";

    /// <summary>What OAEP with SHA-256 adds to a secret: two hashes and two bytes.</summary>
    private const int PaddingBytes = (2 * SHA256.HashSizeInBytes) + 2;

    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    public static async Task<List<LauncherInfo>> FindAsync(NatsConnection nats, string group, CancellationToken cancel)
    {
        var found = new List<LauncherInfo>();
        var within = new NatsSubOpts { Timeout = TimeSpan.FromSeconds(1), ThrowIfNoResponders = false };
        var replies = nats.RequestManyAsync<byte[], byte[]>(
            $"$SRV.PING.{Service}",
            [],
            replyOpts: within,
            cancellationToken: cancel
        );
        await foreach (var reply in replies)
        {
            if (reply.Data is null)
                continue;
            var launcher = JsonSerializer.Deserialize<Ping>(reply.Data, Json)?.Metadata;
            if (launcher is not null && launcher.Group == group)
                found.Add(launcher);
        }

        return [.. found.OrderBy(launcher => launcher.Name, StringComparer.Ordinal)];
    }

    public static string Unseal(RSA key, byte[] secret) =>
        Encoding.UTF8.GetString(key.Decrypt(secret, RSAEncryptionPadding.OaepSHA256));

    public Dictionary<string, string> Metadata() =>
        JsonSerializer.SerializeToElement(this, Json).Deserialize<Dictionary<string, string>>()!;

    public string Subject(string request) => $"vdi-harness.{Id}.{request}";

    public byte[] Seal(string secret)
    {
        using var key = RSA.Create();
        key.ImportSubjectPublicKeyInfo(Convert.FromBase64String(Key), out _);

        var bytes = Encoding.UTF8.GetBytes(secret);
        var most = (key.KeySize / 8) - PaddingBytes;
        if (bytes.Length > most)
            throw new RunFailedException($"A password for a remote launcher has at most {most} bytes.");
        return key.Encrypt(bytes, RSAEncryptionPadding.OaepSHA256);
    }

    public SealedAccount Seal(Account account) =>
        new(account.Name, account.Password is null ? null : Seal(account.Password));

    private sealed record Ping(LauncherInfo? Metadata);
}
