using System.Text;
using Harness.Analysis.Findings;

namespace Harness.Monitoring.Csv;

/// <summary>Bytes that are no text in the encoding in which a file was read.</summary>
internal static class UnreadableText
{
    /// <summary>What decoding puts in their place.</summary>
    public const char Mark = '\uFFFD';

    public static Finding Warning(string path, Encoding? encoding)
    {
        var expected = encoding?.WebName ?? "UTF-8";
        return Finding.Warning(
            "unreadable-names",
            $"Some text in {path} is not {expected}, so names with accents or other letters are garbled.",
            "Give its encoding, such as --encoding windows-1252 or windows-1251. "
                + "Excel and Perfmon write in the machine's own code page."
        );
    }
}
