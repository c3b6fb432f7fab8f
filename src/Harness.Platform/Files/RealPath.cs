namespace Harness.Protocol.Files;

/// <summary>
/// A full path with every link in it followed, so that two names for one file are equal. The file need not exist.
/// </summary>
public static class RealPath
{
    private const int MostLinks = 40;

    public static StringComparer Comparer { get; } =
        OperatingSystem.IsWindows() ? StringComparer.OrdinalIgnoreCase : StringComparer.Ordinal;

    public static string Of(string path) => Follow(Path.GetFullPath(path), MostLinks);

    private static string Follow(string fullPath, int linksLeft)
    {
        var path = Path.TrimEndingDirectorySeparator(fullPath);
        if (Path.GetDirectoryName(path) is not { } parent)
            return path;

        // A link's target is relative to the folder in which it really lies.
        var folder = Follow(parent, linksLeft);
        var real = Path.Combine(folder, Path.GetFileName(path));
        if (new FileInfo(real).LinkTarget is not { } target)
            return real;
        if (linksLeft == 0)
            throw new IOException($"The link {real} leads in a circle.");
        return Follow(Path.GetFullPath(target, folder), linksLeft - 1);
    }
}
