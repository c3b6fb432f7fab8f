using System.Security.Cryptography;
using System.Text;
using Harness.Protocol;
using Harness.Protocol.Workloads;

namespace Harness.Control.Scripts;

internal static class ScriptFile
{
    private const int MostMegabytes = 1;
    private const int MostBytes = MostMegabytes * 1024 * 1024;

    /// <summary>Notes what each script holds, so that runs with different scripts are known to differ.</summary>
    public static Workload WithDigests(Workload workload)
    {
        if (!workload.HasScripts())
            return workload;
        return workload with
        {
            Setup = WithDigests(workload.Setup),
            Steps = WithDigests(workload.Steps)!,
            Teardown = WithDigests(workload.Teardown),
        };
    }

    /// <returns>As <see cref="ScriptCompiler.Compile"/>.</returns>
    public static string[] Compile(RunScript script)
    {
        var text = Read(script.File);
        if (DigestOf(text) != script.Digest)
        {
            throw new BadInputException(
                $"{script.File} has changed since the scenario was read. Put it back, or start again."
            );
        }
        return ScriptCompiler.Compile(script.File, text);
    }

    private static Step[]? WithDigests(IReadOnlyList<Step>? steps) => steps?.Select(WithDigests).ToArray();

    private static Step WithDigests(Step step) =>
        step with
        {
            Script = step.Script is { } script ? script with { Digest = TryDigest(script.File) } : null,
            Steps = WithDigests(step.Steps),
            Else = WithDigests(step.Else),
            Repeat = step.Repeat is { } repeat ? repeat with { Steps = WithDigests(repeat.Steps)! } : null,
            Choose = step.Choose?.Select(branch => branch with { Steps = WithDigests(branch.Steps)! }).ToArray(),
        };

    /// <summary>A file that cannot be read is reported when it is compiled.</summary>
    private static string? TryDigest(string path)
    {
        try
        {
            return DigestOf(Read(path));
        }
        catch (BadInputException)
        {
            return null;
        }
    }

    private static string DigestOf(string text) =>
        Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(text.ReplaceLineEndings("\n"))));

    private static string Read(string path)
    {
        try
        {
            if (new FileInfo(path).Length > MostBytes)
                throw new BadInputException($"{path}: the script is larger than the limit of {MostMegabytes} MB.");
            var text = File.ReadAllText(path);
            if (text.Contains('\uFFFD'))
                throw new BadInputException($"{path}: it has an unreadable character. Save it as UTF-8.");
            return text;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new BadInputException($"{path}: the script cannot be read. {error.Message}");
        }
    }
}
