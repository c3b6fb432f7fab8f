namespace Harness.Logging;

/// <summary>
/// The logs of the latest commands, for what has no run folder: a check, or a run that failed before it began.
/// </summary>
public static class CommandLogs
{
    private const int MostKept = 20;
    private const string ResultFolderFile = "result-folder.txt";

    /// <summary>vdi-harness's folder in the user's local application data.</summary>
    public static string UserFolder => Path.Combine(LocalAppData, "vdi-harness");

    public static string Root => Path.Combine(UserFolder, Logs.FolderName);

    private static string LocalAppData =>
        Environment.GetFolderPath(
            Environment.SpecialFolder.LocalApplicationData,
            Environment.SpecialFolderOption.DoNotVerify
        );

    public static IReadOnlyList<string> NewestFirst() => Directory.Exists(Root) ? NewestFirst(Root) : [];

    /// <returns>The run or experiment that the command went on to make, if any.</returns>
    public static string? ResultFolderOf(string commandFolder)
    {
        var file = Path.Combine(commandFolder, ResultFolderFile);
        return File.Exists(file) ? File.ReadAllText(file) : null;
    }

    internal static string NewFolder(string command) =>
        Path.Combine(Root, $"{DateTime.UtcNow:yyyyMMdd-HHmmss-fff}-{command}");

    /// <summary>Creates the folder, and makes room by removing the oldest others.</summary>
    internal static void Create(string commandFolder)
    {
        if (Directory.Exists(commandFolder))
            return;

        var root = Directory.CreateDirectory(commandFolder).Parent!.FullName;
        foreach (var old in NewestFirst(root).Where(folder => folder != commandFolder).Skip(MostKept - 1))
            Directory.Delete(old, recursive: true);
    }

    internal static void RecordResultFolder(string commandFolder, string resultFolder)
    {
        Create(commandFolder);
        File.WriteAllText(Path.Combine(commandFolder, ResultFolderFile), resultFolder);
    }

    /// <summary>The pattern leaves alone whatever a user has put there.</summary>
    private static List<string> NewestFirst(string root) =>
        [.. Directory.GetDirectories(root, "20??????-??????-???-*").OrderDescending(StringComparer.Ordinal)];
}
