namespace Harness.Control.Storage;

public static class FolderNames
{
    private const int Longest = 60;

    public static string ForRun(string name, DateTimeOffset now) =>
        Path.Combine("runs", $"{Safe(name)}-{now:yyyyMMdd-HHmmss}");

    /// <summary>A user's name for something, as one harmless part of a path.</summary>
    internal static string Safe(string name)
    {
        var letters = name.Take(Longest).Select(letter => char.IsLetterOrDigit(letter) ? letter : '-');
        var safe = string.Concat(letters).Trim('-');
        return safe.Length > 0 ? safe : "run";
    }
}
