using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Harness.Protocol;

/// <summary>The SHA-256 fingerprint by which a user vouches for a server's certificate.</summary>
public static class CertificatePin
{
    /// <returns>64 capital hexadecimal digits; null when the text is no such fingerprint.</returns>
    public static string? Parse(string text) =>
        text.Replace(":", "").Replace(" ", "") is { Length: 64 } digits && digits.All(char.IsAsciiHexDigit)
            ? digits.ToUpperInvariant()
            : null;

    /// <summary>The hash of its public key, by which a Chromium is told to trust it.</summary>
    public static string KeyOf(X509Certificate certificate)
    {
        using var whole = new X509Certificate2(certificate);
        return Convert.ToBase64String(SHA256.HashData(whole.PublicKey.ExportSubjectPublicKeyInfo()));
    }

    public static string Refusal(Uri server, string? pin, string seen, string key) =>
        $"The certificate of {server.Authority} {(pin is null ? "is not trusted" : "is not the pinned one")}. If {seen} is its SHA-256 fingerprint, put that in {key}.";

    /// <summary>For servers that are sent a password: it follows no redirect, and takes only the pinned certificate, or without a pin a trusted one.</summary>
    /// <param name="refused">Gets the fingerprint of any other.</param>
    public static SocketsHttpHandler Handler(
        string? pin,
        Action<string> refused,
        Action<X509Certificate>? taken = null
    ) =>
        new()
        {
            UseProxy = false,
            AllowAutoRedirect = false,
            ConnectTimeout = TimeSpan.FromSeconds(15),
            SslOptions =
            {
                RemoteCertificateValidationCallback = (_, certificate, _, errors) =>
                {
                    var seen = certificate?.GetCertHashString(HashAlgorithmName.SHA256) ?? "none";
                    var accepted = pin is null ? errors == SslPolicyErrors.None : seen == Parse(pin);
                    if (!accepted)
                        refused(seen);
                    else
                        taken?.Invoke(certificate!);
                    return accepted;
                },
            },
        };
}
