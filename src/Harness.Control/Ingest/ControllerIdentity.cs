using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using Harness.Control.Scenarios;
using Harness.Logging;
using Harness.Protocol;
using Harness.Protocol.Files;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Control.Ingest;

/// <summary>
/// The controller's certificate and the agents' key. They outlive runs, because golden images hold the pin and the key.
/// </summary>
internal sealed class ControllerIdentity : IDisposable
{
    private const int ValidYears = 20;
    private const int KeyLength = 64;
    private const UnixFileMode OwnerOnly = UnixFileMode.UserRead | UnixFileMode.UserWrite;

    private ControllerIdentity(string folder, Stored stored)
    {
        Folder = folder;
        Certificate = new X509Certificate2(stored.Certificate);
        Key = stored.Key;
        Secrets.Add(Key);
    }

    public string Folder { get; }

    public X509Certificate2 Certificate { get; }

    public string Key { get; }

    public static ControllerIdentity LoadOrCreate(string? folder)
    {
        folder ??= UserFolders.Identity;
        var file = Path.Combine(folder, "identity.json");
        try
        {
            if (!File.Exists(file))
                Create(file);

            var stored = JsonSerializer.Deserialize<Stored>(File.ReadAllText(file));
            if (stored is not { Key: not null, Certificate: not null })
                throw new JsonException();
            return new ControllerIdentity(folder, stored);
        }
        catch (Exception error)
            when (error is IOException or UnauthorizedAccessException or JsonException or CryptographicException)
        {
            throw new BadInputException(
                $"The controller's identity in {file} cannot be used. "
                    + $"{error.Message} Restore it, or name another folder in controller.identity."
            );
        }
    }

    public AgentSettings SettingsFor(string address) => new(address, AgentSettings.PinOf(Certificate), Key);

    /// <param name="address">Empty for an agent, which knows best how it reaches the controller.</param>
    public Intranet IntranetAt(string address) => new(address + Wire.IntranetRoute, CertificatePin.KeyOf(Certificate));

    /// <summary>
    /// Writes the agents' settings. The file's group may read it, so a folder that belongs to the test users' group
    /// shares it with them alone.
    /// </summary>
    public void WriteSettings(string file, string address) =>
        WritePrivate(
            file,
            JsonSerializer.Serialize(SettingsFor(address), Wire.Default.AgentSettings),
            OwnerOnly | UnixFileMode.GroupRead,
            replace: true
        );

    public void Dispose() => Certificate.Dispose();

    private static void Create(string file)
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest("CN=vdi-harness controller", key, HashAlgorithmName.SHA256);

        // It is valid since yesterday, for hosts whose clocks are behind.
        var notBefore = DateTimeOffset.UtcNow.AddDays(-1);
        var notAfter = DateTimeOffset.UtcNow.AddYears(ValidYears);
        using var certificate = request.CreateSelfSigned(notBefore, notAfter);
        try
        {
            var stored = new Stored(
                certificate.Export(X509ContentType.Pfx),
                RandomNumberGenerator.GetHexString(KeyLength, lowercase: true)
            );
            WritePrivate(file, JsonSerializer.Serialize(stored), OwnerOnly, replace: false);
        }
        catch (IOException) when (File.Exists(file))
        {
            // Another controller was first, and its identity serves both.
        }
    }

    private static void WritePrivate(string file, string text, UnixFileMode mode, bool replace)
    {
        var folder = new FileInfo(file).DirectoryName!;
        if (OperatingSystem.IsWindows())
            Directory.CreateDirectory(folder);
        else
            Directory.CreateDirectory(folder, OwnerOnly | UnixFileMode.UserExecute);
        WholeFile.Write(file, text, mode, replace);
    }

    private sealed record Stored(byte[] Certificate, string Key);
}
