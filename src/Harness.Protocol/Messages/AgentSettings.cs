using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Harness.Protocol.Messages;

/// <summary>
/// How an agent finds and trusts its controller. The file outlives runs, so it can be part of a golden image.
/// </summary>
public sealed record AgentSettings(string Address, string Pin, string Key)
{
    public static string PinOf(X509Certificate certificate) => certificate.GetCertHashString(HashAlgorithmName.SHA256);

    /// <summary>A client that talks to the pinned controller and to nobody else.</summary>
    public HttpClient CreateClient(TimeSpan timeout, Action? onWrongCertificate = null)
    {
        var handler = new SocketsHttpHandler
        {
            UseProxy = false,
            UseCookies = false,
            AllowAutoRedirect = false,
            PooledConnectionIdleTimeout = Timeout.InfiniteTimeSpan,
            SslOptions = new SslClientAuthenticationOptions
            {
                // Only the pin counts. Loading the system's root certificates would cost every session megabytes.
                CertificateChainPolicy = new X509ChainPolicy
                {
                    TrustMode = X509ChainTrustMode.CustomRootTrust,
                    RevocationMode = X509RevocationMode.NoCheck,
                    DisableCertificateDownloads = true,
                },
                RemoteCertificateValidationCallback = (_, certificate, _, _) =>
                {
                    var pinned =
                        certificate is not null && PinOf(certificate).Equals(Pin, StringComparison.OrdinalIgnoreCase);
                    if (!pinned)
                        onWrongCertificate?.Invoke();
                    return pinned;
                },
            },
        };
        var client = new HttpClient(handler) { BaseAddress = new Uri(Address), Timeout = timeout };
        client.DefaultRequestHeaders.Authorization = new("Bearer", Key);
        return client;
    }

    public override string ToString() => Address;
}
