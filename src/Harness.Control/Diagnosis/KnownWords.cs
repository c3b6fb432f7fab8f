using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Harness.Control.Diagnosis;

/// <summary>
/// The words that this program and the system's error messages can say. Any other word in a log came from outside.
/// </summary>
internal static partial class KnownWords
{
    /// <summary>The highest error code to look up. It is past the last of Windows' socket errors.</summary>
    private const int LastSystemError = 11_100;

    private static readonly string[] Assemblies =
    [
        "Harness.Analysis",
        "Harness.Control",
        "Harness.Launching",
        "Harness.Logging",
        "Harness.Monitoring",
        "Harness.Platform",
        "Harness.Protocol",
        "Harness.Scenarios",
        "Harness.Storage",
        "Harness.VSphere",
        "Harness.Workloads",
        "vdi-harness",
        "vdi-harness-agent",
    ];

    public static HashSet<string> Read()
    {
        var programs = Assemblies.Select(name => Path.Combine(AppContext.BaseDirectory, $"{name}.dll"));
        var systemErrors = Enumerable.Range(1, LastSystemError).Select(Marshal.GetPInvokeErrorMessage);
        return programs
            .SelectMany(TextsIn)
            .Concat(systemErrors)
            .SelectMany(text => Word().Matches(text))
            .Select(word => word.Value)
            .ToHashSet(StringComparer.OrdinalIgnoreCase);
    }

    /// <summary>The string literals of an assembly.</summary>
    private static IEnumerable<string> TextsIn(string assembly)
    {
        using var file = new PEReader(File.OpenRead(assembly));
        var metadata = file.GetMetadataReader();
        var handle = metadata.GetNextHandle(default(UserStringHandle));
        while (!handle.IsNil)
        {
            yield return metadata.GetUserString(handle);
            handle = metadata.GetNextHandle(handle);
        }
    }

    /// <summary>A host's name with its dots and dashes is one word, so that its parts cannot pass one by one.</summary>
    [GeneratedRegex(@"[\p{L}\p{M}\p{N}]+([._-]+[\p{L}\p{M}\p{N}]+)*")]
    public static partial Regex Word();
}
