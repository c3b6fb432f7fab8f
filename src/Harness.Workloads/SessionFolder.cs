using Harness.Protocol.Workloads;

namespace Harness.Workloads;

/// <summary>A session's own temporary folder, and the files that its steps name.</summary>
internal sealed class SessionFolder(string user, Intranet? intranet = null) : IDisposable
{
    private readonly byte[] _buffer = new byte[64 * 1024];

    public string Root { get; } = Directory.CreateTempSubdirectory("vdi-harness-session-").FullName;

    public string Expand(string text) =>
        Environment
            .ExpandEnvironmentVariables(text)
            .Replace("{user}", user, StringComparison.Ordinal)
            .Replace("{folder}", Root, StringComparison.Ordinal)
            .Replace("{intranet}", intranet?.Address, StringComparison.Ordinal)
            .Replace("{intranet_key}", intranet?.Key, StringComparison.Ordinal);

    public FileStream Create(string file) =>
        new(PathOf(file), FileMode.Create, FileAccess.Write, FileShare.Read, bufferSize: 0);

    public void CopyTo(string file, Stream target, CancellationToken cancel)
    {
        using var source = new FileStream(
            PathOf(file),
            FileMode.Open,
            FileAccess.Read,
            FileShare.ReadWrite,
            bufferSize: 0
        );
        for (int read; (read = source.Read(_buffer)) > 0; )
        {
            cancel.ThrowIfCancellationRequested();
            target.Write(_buffer, 0, read);
        }
    }

    public void Dispose()
    {
        try
        {
            Directory.Delete(Root, recursive: true);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // A leftover temporary file must not keep the session from logging off.
        }
    }

    private string PathOf(string file) => Path.Combine(Root, Expand(file));
}
