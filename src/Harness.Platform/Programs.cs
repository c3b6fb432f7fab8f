namespace Harness.Protocol;

public static class Programs
{
    private const UnixFileMode AnyExecute =
        UnixFileMode.UserExecute | UnixFileMode.GroupExecute | UnixFileMode.OtherExecute;

    /// <summary>The full path of a program, given as a path or as a name on PATH.</summary>
    public static string? Find(string program)
    {
        var isBareName = Path.GetFileName(program) == program;
        var searchPath = Environment.GetEnvironmentVariable("PATH") ?? "";
        var folders = isBareName ? searchPath.Split(Path.PathSeparator, StringSplitOptions.RemoveEmptyEntries) : [""];
        string[] endings = OperatingSystem.IsWindows() ? [".exe", ""] : [""];
        return folders
            .SelectMany(folder => endings.Select(ending => Path.GetFullPath(Path.Combine(folder, program + ending))))
            .FirstOrDefault(IsExecutable);
    }

    private static bool IsExecutable(string file)
    {
        if (!File.Exists(file))
            return false;
        return OperatingSystem.IsWindows() || (File.GetUnixFileMode(file) & AnyExecute) != 0;
    }
}
