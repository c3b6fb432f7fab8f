using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Harness.Protocol;

/// <summary>The SHA-256 fingerprint by which a user vouches for a server's certificate.</summary>
public static class CertificatePin
{
    /// <returns>64 capital hexadecimal digits; null when the text is no such fingerprint.</returns>
    public static string? Parse(string text)
    {
        var digits = text.Replace(":", "").Replace(" ", "");
        var isFingerprint = digits.Length == 2 * SHA256.HashSizeInBytes && digits.All(char.IsAsciiHexDigit);
        return isFingerprint ? digits.ToUpperInvariant() : null;
    }

    /// <summary>The hash of its public key, by which a Chromium is told to trust it.</summary>
    public static string KeyOf(X509Certificate certificate)
    {
        using var whole = new X509Certificate2(certificate);
        return Convert.ToBase64String(SHA256.HashData(whole.PublicKey.ExportSubjectPublicKeyInfo()));
    }

    /// <summary>The message for a certificate that was refused.</summary>
    /// <param name="seen">The fingerprint of that certificate.</param>
    /// <param name="key">The setting or option in which the user gives the pin.</param>
    public static string Refusal(Uri server, string? pin, string seen, string key)
    {
        var problem = pin is null ? "is not trusted" : "is not the pinned one";
        return $"The certificate of {server.Authority} {problem}. "
            + $"If {seen} is its SHA-256 fingerprint, put that in {key}.";
    }

    /// <summary>
    /// For servers that are sent a password: it follows no redirect, and takes only the pinned certificate, or without
    /// a pin a trusted one.
    /// </summary>
    /// <param name="refused">Gets the fingerprint of any other certificate.</param>
    /// <param name="taken">Gets a certificate that was accepted.</param>
    public static SocketsHttpHandler Handler(string? pin, Action<string> refused, Action<X509Certificate>? taken = null)
    {
        bool Accepts(object sender, X509Certificate? certificate, X509Chain? chain, SslPolicyErrors errors)
        {
            var seen = certificate?.GetCertHashString(HashAlgorithmName.SHA256) ?? "none";
            var isAccepted = pin is null ? errors == SslPolicyErrors.None : seen == Parse(pin);
            if (isAccepted)
                taken?.Invoke(certificate!);
            else
                refused(seen);
            return isAccepted;
        }

        return new SocketsHttpHandler
        {
            UseProxy = false,
            AllowAutoRedirect = false,
            ConnectTimeout = TimeSpan.FromSeconds(15),
            SslOptions = { RemoteCertificateValidationCallback = Accepts },
        };
    }
}
