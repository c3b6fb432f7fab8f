using Harness.Protocol;

namespace Harness.Launching.Connectors;

/// <summary>The address of a portal that is sent passwords.</summary>
internal static class WebAddress
{
    private static readonly TimeSpan AnswerLimit = TimeSpan.FromSeconds(30);

    public static IEnumerable<(string Key, string Message)> Check(Target target)
    {
        if (target.Endpoint() is not { Scheme: "https" or "http" } address)
        {
            yield return (
                "address",
                "this connector needs target.address, as the https address of the site that users open."
            );
        }
        else if (address is { Scheme: "http", IsLoopback: false } && target.AllowHttp != true)
        {
            yield return (
                "address",
                "over http, anyone on the way can read the passwords. "
                    + "Use https, or set target.allow_http to accept that."
            );
        }

        if (target.Certificate is { } certificate && CertificatePin.Parse(certificate) is null)
        {
            yield return (
                "certificate",
                "target.certificate must be a SHA-256 fingerprint of 64 hexadecimal digits. "
                    + "`vdi-harness check` shows the server's."
            );
        }
    }

    /// <summary>Sees that the site answers with a certificate that is trusted or pinned.</summary>
    /// <returns>The hash of a pinned certificate's public key; null when none is pinned.</returns>
    public static async Task<string?> RequireAsync(Target target, CancellationToken cancel)
    {
        var address = target.Endpoint()!;
        await Reachability.RequireAsync(address.IdnHost, address.Port, cancel);

        string? refused = null;
        string? key = null;
        var handler = CertificatePin.Handler(
            target.Certificate,
            seen => refused = seen,
            accepted => key = CertificatePin.KeyOf(accepted)
        );
        using var http = new HttpClient(handler) { Timeout = AnswerLimit };
        try
        {
            using var response = await http.GetAsync(address, HttpCompletionOption.ResponseHeadersRead, cancel);
            return target.Certificate is null ? null : key;
        }
        catch (Exception error)
            when (error is HttpRequestException
                || (error is OperationCanceledException && !cancel.IsCancellationRequested)
            )
        {
            if (refused is not null)
            {
                var refusal = CertificatePin.Refusal(address, target.Certificate, refused, "target.certificate");
                throw new RunFailedException(refusal);
            }

            var cause = error.GetBaseException().Message.TrimEnd('.');
            throw new RunFailedException($"{address} does not answer ({cause}).") { MayPass = true };
        }
    }
}
