using System.Text.RegularExpressions;
using Harness.Protocol;

namespace Harness.Launching.Connectors;

/// <summary>FreeRDP's options for a target, which its stock client and its library both take.</summary>
internal static partial class FreeRdpOptions
{
    private const string Packages = "/auth-pkg-list:";
    private const int UsualGatewayPort = 443;

    /// <summary>FreeRDP refuses a longer /timeout.</summary>
    private const double LongestTimeoutMs = 600_000;

    private const double TimeoutMarginMs = 5000;

    /// <summary>Versions 3.0 to 3.12 read the gateway's port from their options, and then drop it.</summary>
    /// <returns>Null when the target names no port, or the usual one.</returns>
    public static int? GatewayPort(Target target)
    {
        var port = target.GatewayEndpoint()?.Port;
        return port > 0 && port != UsualGatewayPort ? port : null;
    }

    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        if (target.Address is null || target.Address.Contains('/'))
            yield return ("address", "this connector needs target.address, as HOST or HOST:PORT.");

        if (target.Gateway is { } gateway)
        {
            var isHostAndPort =
                !gateway.Contains('/') && !gateway.Contains(',') && target.GatewayEndpoint() is { UserInfo: "" };
            if (!isHostAndPort)
                yield return ("gateway", "target.gateway must be HOST or HOST:PORT.");
        }

        if (target.Certificate is { } certificate && !Ignores(certificate) && Fingerprint(certificate) is null)
        {
            yield return (
                "certificate",
                "target.certificate must be 'ignore', or a SHA-256 fingerprint of 64 hexadecimal digits."
            );
        }

        if (HoldsPassword(target.Client))
            yield return PasswordProblem("client");
        if (HoldsPassword(target.Options))
            yield return PasswordProblem("options");
    }

    /// <summary>Every option of a session, except its password.</summary>
    public static IEnumerable<string> For(
        Target target,
        Account account,
        TimeSpan connectLimit,
        bool isVersion2 = false
    )
    {
        List<string> options = [$"/v:{target.Address}"];

        // Left alone, FreeRDP gives a slow host up after 9 s. The scenario's deadline must come first.
        var timeoutMs = Math.Min(LongestTimeoutMs, connectLimit.TotalMilliseconds + TimeoutMarginMs);
        options.Add($"/timeout:{timeoutMs:0}");

        // After Kerberos it would try the same wrong password with NTLM.
        var ownOptions = target.Options ?? [];
        var namesPackages = ownOptions.Any(option => option.StartsWith(Packages, StringComparison.Ordinal));
        if (!isVersion2 && !namesPackages)
            options.Add($"{Packages}!kerberos");

        options.Add($"/u:{account.NameWithoutDomainPrefix}");
        options.Add($"/d:{account.Domain}");
        options.Add(CertificateOption(target.Certificate));
        options.Add($"/size:{target.ResolutionOrDefault()}");
        // A covered window would otherwise tell the host to stop drawing, which flatters it.
        options.Add("-suppress-output");
        options.Add("-clipboard");
        options.Add("-grab-keyboard");

        if (target.LoadBalanceInfo is { } info)
            options.Add($"/load-balance-info:{info}");
        // With no account of its own, the gateway gets the session's.
        if (target.Gateway is { } gateway)
            options.Add(isVersion2 ? $"/g:{gateway}" : $"/gateway:g:{gateway}");

        if (target.Client is { } client)
            options.AddRange(client.Skip(1));
        options.AddRange(ownOptions);
        return options;
    }

    public static bool Ignores(string certificate) => certificate.Equals("ignore", StringComparison.OrdinalIgnoreCase);

    private static bool HoldsPassword(IReadOnlyList<string>? arguments) =>
        arguments is not null && arguments.Any(PasswordOption().IsMatch);

    private static (string Key, string Message) PasswordProblem(string key) =>
        (
            key,
            $"target.{key} must not hold a password, since the scenario is stored with the run. "
                + "Use accounts.password."
        );

    /// <summary>
    /// Never "ask": the question would be answered from standard input, where the password is waiting.
    /// </summary>
    private static string CertificateOption(string? certificate)
    {
        if (certificate is null)
            return "/cert:deny";
        return Ignores(certificate) ? "/cert:ignore" : $"/cert:deny,fingerprint:sha256:{Fingerprint(certificate)}";
    }

    /// <summary>Version 2 accepts a fingerprint only with colons.</summary>
    /// <returns>Null for a text that is no fingerprint.</returns>
    private static string? Fingerprint(string text)
    {
        if (CertificatePin.Parse(text) is not { } digits)
            return null;
        var pairs = digits.ToLowerInvariant().Chunk(2).Select(pair => new string(pair));
        return string.Join(':', pairs);
    }

    [GeneratedRegex("^/(p|gp|pth):|^/gateway:(.*,)?p:")]
    private static partial Regex PasswordOption();
}
