using System.Text.RegularExpressions;
using Harness.Protocol;

namespace Harness.Launching.Connectors;

/// <summary>FreeRDP's options for a target, which its stock client and its library both take.</summary>
internal static partial class FreeRdpOptions
{
    private const string Packages = "/auth-pkg-list:";

    /// <summary>Unless it is the usual one. Versions 3.0 to 3.12 read it from their options, and then drop it.</summary>
    public static int? GatewayPort(Target target) =>
        (target with { Address = target.Gateway }).Endpoint() is { Port: > 0 and not 443 and var port } ? port : null;

    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        if (target.Address is null || target.Address.Contains('/'))
            yield return ("address", "this connector needs target.address, as HOST or HOST:PORT.");
        if (
            target.Gateway is { } gateway
            && (
                gateway.Contains('/')
                || gateway.Contains(',')
                || (target with { Address = gateway }).Endpoint() is not { UserInfo: "" }
            )
        )
        {
            yield return ("gateway", "target.gateway must be HOST or HOST:PORT.");
        }

        if (target.Certificate is { } certificate && !Ignores(certificate) && Fingerprint(certificate) is null)
        {
            yield return (
                "certificate",
                "target.certificate must be 'ignore', or a SHA-256 fingerprint of 64 hexadecimal digits."
            );
        }

        foreach (
            var (key, _) in new[] { ("client", target.Client), ("options", target.Options) }.Where(list =>
                list.Item2?.Any(PasswordOption().IsMatch) == true
            )
        )
        {
            yield return (
                key,
                $"target.{key} must not hold a password, since the scenario is stored with the run. Use accounts.password."
            );
        }
    }

    /// <summary>All but the password.</summary>
    public static IEnumerable<string> For(
        Target target,
        Account account,
        TimeSpan connectLimit,
        bool isVersion2 = false
    ) =>
        [
            $"/v:{target.Address}",
            // Left alone, FreeRDP gives a slow host up after 9 s. The scenario's deadline must come first.
            $"/timeout:{Math.Min(600_000, connectLimit.TotalMilliseconds + 5000):0}",
            // After Kerberos it would try the same wrong password with NTLM.
            .. isVersion2
            || target.Options?.Any(option => option.StartsWith(Packages, StringComparison.Ordinal)) == true
                ? Array.Empty<string>()
                : [$"{Packages}!kerberos"],
            $"/u:{account.Name.Split('\\')[^1]}",
            $"/d:{account.Domain}",
            // Never "ask": the question would be answered from standard input, where the password is waiting.
            target.Certificate switch
            {
                null => "/cert:deny",
                var certificate when Ignores(certificate) => "/cert:ignore",
                var certificate => $"/cert:deny,fingerprint:sha256:{Fingerprint(certificate)}",
            },
            $"/size:{target.ResolutionOrDefault()}",
            // A covered window would otherwise tell the host to stop drawing, which flatters it.
            "-suppress-output",
            "-clipboard",
            "-grab-keyboard",
            .. target.LoadBalanceInfo is { } info ? [$"/load-balance-info:{info}"] : Array.Empty<string>(),
            // With no account of its own, the gateway gets the session's.
            .. target.Gateway is { } gateway
                ? [isVersion2 ? $"/g:{gateway}" : $"/gateway:g:{gateway}"]
                : Array.Empty<string>(),
            .. target.Client?.Skip(1) ?? [],
            .. target.Options ?? [],
        ];

    public static bool Ignores(string certificate) => certificate.Equals("ignore", StringComparison.OrdinalIgnoreCase);

    /// <summary>Version 2 accepts it only with colons.</summary>
    private static string? Fingerprint(string text) =>
        CertificatePin.Parse(text) is { } digits
            ? string.Join(':', digits.ToLowerInvariant().Chunk(2).Select(pair => new string(pair)))
            : null;

    [GeneratedRegex("^/(p|gp|pth):|^/gateway:(.*,)?p:")]
    private static partial Regex PasswordOption();
}
