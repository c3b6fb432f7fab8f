using System.IO.Compression;
using System.Security.Cryptography;
using System.Text;
using Harness.Protocol;

namespace Harness.Monitoring.Importing;

/// <summary>Another tool's file, gzipped or not. It is read as a stream, and can be read again.</summary>
internal sealed class ExportFile
{
    private const int HeadLength = 1 << 16;

    public ExportFile(string path, ImportOptions options)
    {
        (Path, Options) = (path, options);
        using var text = Open();
        var head = new char[HeadLength];
        Head = new string(head, 0, text.ReadBlock(head));
    }

    public string Path { get; }

    public ImportOptions Options { get; }

    /// <summary>The start of its text, which is enough to tell its kind.</summary>
    public string Head { get; }

    public StreamReader Open()
    {
        var file = new FileStream(Path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite, bufferSize: 0);
        if (!file.CanSeek)
        {
            file.Dispose();
            throw Problem("it is a pipe or a device, and an export must be a file.");
        }
        var isGzip = file.ReadByte() == 0x1F && file.ReadByte() == 0x8B;
        file.Position = 0;
        return new StreamReader(
            isGzip ? new GZipStream(file, CompressionMode.Decompress) : file,
            Options.Encoding ?? Encoding.UTF8,
            detectEncodingFromByteOrderMarks: true,
            HeadLength
        );
    }

    /// <summary>The size and both ends tell a file well enough, and hashing a gigabyte would take longer than reading it.</summary>
    /// <param name="also">What its name tells that its content does not.</param>
    public string Fingerprint(string also = "")
    {
        using var file = File.OpenHandle(Path, share: FileShare.ReadWrite);
        var (length, tail) = (RandomAccess.GetLength(file), new byte[HeadLength]);
        var head = new byte[HeadLength];
        RandomAccess.Read(file, head, 0);
        RandomAccess.Read(file, tail, Math.Max(0, length - HeadLength));
        return Convert.ToHexString(SHA256.HashData([.. head, .. tail, .. Encoding.UTF8.GetBytes($"{length} {also}")]))[
            ..32
        ];
    }

    public BadInputException Problem(string message, long? line = null) =>
        new($"{Path}{(line is null ? "" : $":{line}")}: {message}");
}
