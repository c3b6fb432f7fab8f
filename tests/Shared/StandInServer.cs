using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;

namespace Harness.Testing;

/// <summary>An HTTPS server on loopback, with a certificate that nobody trusts.</summary>
internal abstract class StandInServer : IDisposable
{
    private readonly X509Certificate2 _certificate;
    private readonly WebApplication _app;

    /// <param name="certificate">In place of a self-signed one.</param>
    protected StandInServer(bool https = true, X509Certificate2? certificate = null)
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        _certificate = certificate
            ?? new CertificateRequest("CN=stand-in", key, HashAlgorithmName.SHA256).CreateSelfSigned(
                DateTimeOffset.UtcNow.AddDays(-1),
                DateTimeOffset.UtcNow.AddDays(1)
            );
        var builder = WebApplication.CreateEmptyBuilder(new());
        builder
            .WebHost.UseKestrelCore()
            .ConfigureKestrel(kestrel => kestrel.Listen(IPAddress.Loopback, 0, listen =>
                {
                    if (https)
                        listen.UseHttps(_certificate);
                }));
        _app = builder.Build();
        _app.Run(AnswerAsync);
        _app.StartAsync().GetAwaiter().GetResult();
    }

    public Uri Address => new(_app.Urls.First());

    public string Pin => _certificate.GetCertHashString(HashAlgorithmName.SHA256);

    public void Dispose()
    {
        ((IDisposable)_app).Dispose();
        _certificate.Dispose();
    }

    protected abstract Task AnswerAsync(HttpContext http);
}
