using Harness.Protocol.Messages;

namespace Harness.Workloads;

/// <summary>A session's own temporary folder, and the files that its steps name.</summary>
internal sealed class SessionFolder : IDisposable
{
    private readonly byte[] _buffer = new byte[64 * 1024];

    public SessionFolder(string user, SessionWork? work = null) => Values = new SessionValues(user, Root, work);

    public string Root { get; } = Directory.CreateTempSubdirectory("vdi-harness-session-").FullName;

    public SessionValues Values { get; }

    /// <summary>Fills in the placeholders. A relative path is inside this folder.</summary>
    public string PathOf(string file) => Path.Combine(Root, Values.Expand(file));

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
        while (true)
        {
            var read = source.Read(_buffer);
            if (read == 0)
                return;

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
}
