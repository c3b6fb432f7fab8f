using System.Runtime.InteropServices;

namespace Harness.Control.Ingest;

/// <summary>
/// On Linux, OpenSSL keeps 33 KB of buffers for each idle connection unless it is told to release them, and .NET has
/// no setting for that. With 10,000 agents, it would be nearly half of the controller's memory.
/// </summary>
internal static unsafe partial class TlsBuffers
{
    private const string Ssl = "libssl.so.3";
    private const string Crypto = "libcrypto.so.3";

    private const int CRYPTO_EX_INDEX_SSL_CTX = 1;
    private const int SSL_CTRL_MODE = 33;
    private const int SSL_MODE_RELEASE_BUFFERS = 0x10;

    private static readonly Lazy<bool> IsRegistered = new(Register);

    /// <summary>Makes the connections of every TLS context that is created from now on release their buffers.</summary>
    /// <returns>False where there is no OpenSSL 3, as on Windows.</returns>
    public static bool ReleaseWhenIdle() => IsRegistered.Value;

    private static bool Register()
    {
        if (!OperatingSystem.IsLinux() || !NativeLibrary.TryLoad(Ssl, out _))
            return false;

        var index = CallOnEachNew(CRYPTO_EX_INDEX_SSL_CTX, number: 0, pointer: 0, &OnNewContext, onCopy: 0, onFree: 0);
        return index >= 0;
    }

    [UnmanagedCallersOnly]
    private static void OnNewContext(nint context, nint value, nint data, int index, nint number, nint pointer) =>
        Control(context, SSL_CTRL_MODE, SSL_MODE_RELEASE_BUFFERS, 0);

    [LibraryImport(Crypto, EntryPoint = "CRYPTO_get_ex_new_index")]
    private static partial int CallOnEachNew(
        int kind,
        nint number,
        nint pointer,
        delegate* unmanaged<nint, nint, nint, int, nint, nint, void> onNew,
        nint onCopy,
        nint onFree
    );

    [LibraryImport(Ssl, EntryPoint = "SSL_CTX_ctrl")]
    private static partial nint Control(nint context, int command, nint number, nint pointer);
}
