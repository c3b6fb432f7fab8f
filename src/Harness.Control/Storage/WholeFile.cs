namespace Harness.Control.Storage;

internal static class WholeFile
{
    /// <summary>A reader, a kill or a power cut meets the old file or the new one, and never half of either.</summary>
    public static void Write(string file, string text, UnixFileMode? mode = null, bool replace = true)
    {
        var draft = $"{file}.{Guid.NewGuid():N}";
        var options = new FileStreamOptions
        {
            Mode = FileMode.CreateNew,
            Access = FileAccess.Write,
            Options = FileOptions.WriteThrough,
        };
        if (!OperatingSystem.IsWindows())
            options.UnixCreateMode = mode;
        try
        {
            using (var writer = new StreamWriter(draft, options))
                writer.Write(text);
            File.Move(draft, file, replace);
        }
        finally
        {
            File.Delete(draft);
        }
    }
}
