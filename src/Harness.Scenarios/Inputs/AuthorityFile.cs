using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Harness.Protocol;

namespace Harness.Control.Inputs;

internal static class AuthorityFile
{
    /// <returns>Each certificate as DER in Base64. A private key in the file stays behind.</returns>
    public static List<string> Read(string path)
    {
        var certificates = new X509Certificate2Collection();
        try
        {
            // Import alone would take only the first of a PEM file's certificates.
            certificates.ImportFromPemFile(path);
            if (certificates.Count == 0)
                certificates.Import(path);
            return [.. certificates.Select(certificate => Convert.ToBase64String(certificate.RawData))];
        }
        catch (Exception error) when (error is CryptographicException or IOException or UnauthorizedAccessException)
        {
            var message = $"browser.authorities: {path} cannot be read as a certificate (.pem, .crt, .cer or .p7b).";
            throw new BadInputException($"{message} {error.Message}");
        }
    }
}
