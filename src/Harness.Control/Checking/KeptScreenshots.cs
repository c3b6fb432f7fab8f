using System.Text.RegularExpressions;
using Harness.Logging;

namespace Harness.Control.Checking;

/// <summary>
/// <c>check</c> and <c>warm-up</c> keep no run folder, so this saves the screenshots that they mention.
/// </summary>
internal static partial class KeptScreenshots
{
    /// <returns>The message, which then names the copy in the current folder.</returns>
    public static string CopyHere(string message, string runFolder) =>
        Reference().Replace(message, match => Copy(Path.Combine(runFolder, match.Groups[1].Value)));

    /// <summary>Copies a screenshot to the logs' folder, where <c>diagnose</c> looks for it.</summary>
    private static void CopyToLogs(string picture)
    {
        if (Logs.Folder is not { } folder)
            return;

        try
        {
            Directory.CreateDirectory(folder);
            File.Copy(picture, Path.Combine(folder, Path.GetFileName(picture)), overwrite: true);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Logs.Controller.Warn($"A screenshot could not be kept with the logs: {error.Message}");
        }
    }

    private static string Copy(string picture)
    {
        CopyToLogs(picture);
        var copy = Path.GetFullPath($"failure-{DateTime.Now:yyyyMMdd-HHmmss}-{Path.GetFileName(picture)}");
        try
        {
            File.Copy(picture, copy, overwrite: true);
            return $"(see {copy})";
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return $"(its screenshot could not be saved: {error.Message})";
        }
    }

    [GeneratedRegex(@"\(see (screenshots/[\w-]+\.png)\)")]
    private static partial Regex Reference();
}
