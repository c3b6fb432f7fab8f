using Harness.Logging;
using Harness.Protocol;

namespace Harness.Monitoring.LoginVsi;

/// <summary>Where an appliance is, and what opens it. No record, so that nothing prints its secret.</summary>
public sealed class EnterpriseAccess
{
    public const string TokenVariable = "LOGIN_ENTERPRISE_TOKEN";
    public const string ClientSecretVariable = "LOGIN_ENTERPRISE_CLIENT_SECRET";

    /// <param name="secret">A system access token, or with a <paramref name="clientId"/> that client's secret.</param>
    public EnterpriseAccess(string url, string secret, string? clientId = null, string? certificate = null)
    {
        Secrets.Add(secret);
        Address = AddressOf(url);
        Secret = secret.Trim();
        ClientId = clientId;
        Certificate = certificate;
        if (clientId is null && !IsToken(Secret))
            throw new BadInputException("The token is empty, or is not one word. Give the token alone.");
        if (certificate is not null && CertificatePin.Parse(certificate) is null)
            throw new BadInputException("--certificate must be a SHA-256 fingerprint, of 64 hexadecimal digits.");
    }

    internal Uri Address { get; }

    internal string Secret { get; }

    internal string? ClientId { get; }

    internal string? Certificate { get; }

    public static string ReadSecret(string? file, string variable, string fileOption)
    {
        if (file is not null && !File.Exists(file))
            throw new BadInputException($"The file that {fileOption} names does not exist.");

        var secret = file is null
            ? Environment.GetEnvironmentVariable(variable)
            : Importing.Importer.ExplainingErrors(file, () => File.ReadAllText(file));
        Secrets.Add(secret);
        if (string.IsNullOrWhiteSpace(secret))
            throw new BadInputException($"Set {variable}, or give {fileOption} a file that holds the secret.");
        return secret;
    }

    internal static bool IsToken(string text) => text.Length > 0 && text.All(letter => letter is > ' ' and <= '~');

    private static Uri AddressOf(string url)
    {
        if (!Uri.TryCreate(url, UriKind.Absolute, out var address) || address.Scheme is not ("https" or "http"))
            throw new BadInputException("Write the appliance's address like https://loginenterprise.example.com.");
        if (address.UserInfo != "" || address.Query != "")
            throw new BadInputException(
                $"The address may hold no password or query. Put the token in {TokenVariable}."
            );
        if (address.Scheme == "http" && !address.IsLoopback)
            throw new BadInputException("Over http, anyone on the network could read the token. Use https.");
        return new Uri(address, "/");
    }
}
