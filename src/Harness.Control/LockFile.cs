using Harness.Protocol;

namespace Harness.Control;

/// <summary>A lock file that keeps a second controller out. The system lets go of it when its holder dies.</summary>
internal static class LockFile
{
    /// <param name="whenTaken">The rest of the error message, after the words "Another controller".</param>
    /// <returns>The lock, which is held until it is disposed.</returns>
    public static FileStream Take(string file, string whenTaken)
    {
        try
        {
            return new FileStream(
                file,
                FileMode.OpenOrCreate,
                FileAccess.Write,
                FileShare.None,
                bufferSize: 1,
                FileOptions.DeleteOnClose
            );
        }
        catch (IOException) when (File.Exists(file))
        {
            throw new RunFailedException($"Another controller {whenTaken}");
        }
    }
}
