using Harness.Launching.Processes;
using Harness.Protocol;

namespace Harness.Launching.Connectors;

/// <summary>Signs .rdp files with Windows' own rdpsign, so that mstsc opens them without a dialog.</summary>
internal sealed class RdpFileSigner(
    string thumbprint,
    IReadOnlyDictionary<string, string?> environment,
    string program = "rdpsign"
)
{
    private static readonly TimeSpan Limit = TimeSpan.FromSeconds(30);

    public static bool IsThumbprint(string text) => text.Length is 40 or 64 && text.All(char.IsAsciiHexDigit);

    /// <exception cref="RunFailedException">The file is not signed.</exception>
    public async Task SignAsync(string path, CancellationToken cancel)
    {
        var signer = ChildProcess.StartClient([program, "/sha256", thumbprint, path], environment);
        var problem = await signer.FinishAsync(Limit, cancel);
        // It passes over a file that it cannot write, so its exit code is no proof.
        if (problem is null && !File.ReadLines(path).Any(IsSignature))
            problem = $"wrote no signature: {signer.LastLine}";
        if (problem is not null)
        {
            throw new RunFailedException(
                $"rdpsign {problem.TrimEnd('.')}. "
                    + "See that the certificate of target.sign_with is in the launcher's personal store, "
                    + "with its private key."
            );
        }
    }

    private static bool IsSignature(string line) => line.StartsWith("signature:s:", StringComparison.Ordinal);
}
