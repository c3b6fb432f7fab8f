using System.IO.Compression;
using System.Security.Cryptography;
using System.Text;
using Harness.Protocol;

namespace Harness.Monitoring.Importing;

/// <summary>
/// Another tool's file, gzipped or not, or a sheet of a workbook. It is read as a stream, and can be read again.
/// </summary>
internal sealed record ExportFile
{
    private const int HeadLength = 1 << 16;
    private const int FingerprintLength = 32;

    public ExportFile(ExportSource source, ImportOptions options)
    {
        Source = source;
        Options = options;
        using var text = Open();
        var head = new char[HeadLength];
        Head = new string(head, 0, text.ReadBlock(head));
    }

    public ExportSource Source { get; }

    public string Path => Source.Path;

    public bool IsSheet => Source.SheetCsv is not null;

    public ImportOptions Options { get; }

    /// <summary>The start of its text, which is enough to tell its kind.</summary>
    public string Head { get; }

    /// <summary>It may be a command's output, with messages among the rows.</summary>
    public bool HasStatusLines { get; init; }

    /// <summary>When set, only this half is read.</summary>
    public FileHalf? Half { get; init; }

    public TextReader Open() => HasStatusLines ? new WithoutStatusLines(OpenWhole()) : OpenWhole();

    /// <summary>For results that cannot be read as a stream.</summary>
    public string ReadAll(int mostCharacters = 50 << 20)
    {
        using var reader = Open();
        var text = new StringBuilder();
        var block = new char[HeadLength];
        for (var count = reader.Read(block); count > 0; count = reader.Read(block))
        {
            text.Append(block, 0, count);
            if (text.Length > mostCharacters)
                throw Problem($"a file of this kind may have {mostCharacters >> 20} MB.");
        }

        return text.ToString();
    }

    /// <summary>Text that is copied from a mail or a web page has no-break spaces.</summary>
    public string[] ReadLines() => ReadAll().Replace('\u00A0', ' ').ReplaceLineEndings("\n").Split('\n');

    /// <summary>For files that are one import together.</summary>
    public static string NameOfAll(IReadOnlyList<string> paths) =>
        paths.Count == 1 ? paths[0] : $"{paths[0]} and {paths.Count - 1:#,0} more";

    private TextReader OpenWhole()
    {
        if (Source.SheetCsv is { } csv)
            return new StringReader(csv);
        if (Half is { } half)
            return new StreamReader(
                half.Open(Path),
                Encoding.UTF8,
                detectEncodingFromByteOrderMarks: false,
                HeadLength
            );
        var file = ExportSource.OpenBytes(Path);
        var isGzip = file.ReadByte() == 0x1F && file.ReadByte() == 0x8B;
        file.Position = 0;
        return new StreamReader(
            isGzip ? new GZipStream(file, CompressionMode.Decompress) : file,
            Options.Encoding ?? Encoding.UTF8,
            detectEncodingFromByteOrderMarks: true,
            HeadLength
        );
    }

    /// <summary>
    /// The size and both ends tell a file well enough, and hashing a gigabyte would take longer than reading it.
    /// </summary>
    /// <param name="also">What its name tells that its content does not.</param>
    public string Fingerprint(string also = "")
    {
        using var file = File.OpenHandle(Path, share: FileShare.ReadWrite);
        var length = RandomAccess.GetLength(file);
        var tail = new byte[HeadLength];
        var head = new byte[HeadLength];
        RandomAccess.Read(file, head, 0);
        RandomAccess.Read(file, tail, Math.Max(0, length - HeadLength));

        var lengthAndName = Encoding.UTF8.GetBytes($"{length} {also}");
        var hash = SHA256.HashData([.. head, .. tail, .. lengthAndName]);
        return Convert.ToHexString(hash)[..FingerprintLength];
    }

    public BadInputException Problem(string message, long? line = null)
    {
        var place = line is null ? Path : $"{Path}:{line}";
        return new BadInputException($"{place}: {message}");
    }
}
