using Harness.Protocol;

namespace Harness.Launching.Processes;

/// <summary>Files with a password or a ticket in them, which only this user may read.</summary>
internal static class PrivateFile
{
    /// <summary>On Windows, the user's temporary folder is what keeps it private.</summary>
    public static void Write(string path, byte[] content)
    {
        var options = new FileStreamOptions { Mode = FileMode.Create, Access = FileAccess.Write };
        if (!OperatingSystem.IsWindows())
            options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        try
        {
            using var file = new FileStream(path, options);
            file.Write(content);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new RunFailedException($"The client's file could not be written: {error.Message}");
        }
    }

    public static void Remove(string path)
    {
        try
        {
            File.Delete(path);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // The client still has it open, and it goes with its folder at the end of the run.
        }
    }
}
