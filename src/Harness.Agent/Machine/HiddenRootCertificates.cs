using System.Reflection;
using System.Runtime.InteropServices;
using System.Security.Cryptography.X509Certificates;

namespace Harness.Agent.Machine;

/// <summary>
/// On Linux, .NET 8 reads every root certificate of the system at its first TLS connection, although only the pin
/// counts for the controller. Until this is disposed it finds none. Afterwards it reads them when it next needs them,
/// so a script can still reach a server that the system trusts.
/// </summary>
internal sealed partial class HiddenRootCertificates : IDisposable
{
    private const string FileVariable = "SSL_CERT_FILE";
    private const string FolderVariable = "SSL_CERT_DIR";
    private const string Nowhere = "/dev/null/none";

    private readonly string? _file = Environment.GetEnvironmentVariable(FileVariable);
    private readonly string? _folder = Environment.GetEnvironmentVariable(FolderVariable);
    private readonly FieldInfo _cache;

    private HiddenRootCertificates(FieldInfo cache)
    {
        _cache = cache;
        SetForOpenSsl(FileVariable, Nowhere);
        SetForOpenSsl(FolderVariable, Nowhere);
    }

    /// <summary>Call it before the workload starts: no other thread may use the environment meanwhile.</summary>
    /// <returns>Null where nothing is hidden, because it could not be undone.</returns>
    public static HiddenRootCertificates? Hide()
    {
        var isKnownRuntime = OperatingSystem.IsLinux() && Environment.Version.Major == 8;
        var cache = isKnownRuntime ? FindCache() : null;
        return cache is null ? null : new HiddenRootCertificates(cache);
    }

    public void Dispose()
    {
        SetForOpenSsl(FileVariable, _file);
        SetForOpenSsl(FolderVariable, _folder);
        _cache.SetValue(null, null);
    }

    /// <summary>.NET has no public way to forget the roots that it has read.</summary>
    private static FieldInfo? FindCache()
    {
        const string Owner = "System.Security.Cryptography.X509Certificates.OpenSslCachedSystemStoreProvider";
        var owner = typeof(X509Chain).Assembly.GetType(Owner);
        return owner?.GetField("s_nativeCollections", BindingFlags.Static | BindingFlags.NonPublic);
    }

    /// <summary>What <see cref="Environment"/> sets does not reach native libraries.</summary>
    private static void SetForOpenSsl(string variable, string? value)
    {
        if (value is null)
            _ = unsetenv(variable);
        else
            _ = setenv(variable, value, overwrite: 1);
    }

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int setenv(string name, string value, int overwrite);

    [LibraryImport("libc", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int unsetenv(string name);
}
