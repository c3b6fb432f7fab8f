namespace Harness.Protocol;

public static class Programs
{
    /// <summary>The full path of a program, given as a path or as a name on PATH.</summary>
    public static string? Find(string program)
    {
        var folders =
            Path.GetFileName(program) == program
                ? (Environment.GetEnvironmentVariable("PATH") ?? "").Split(
                    Path.PathSeparator,
                    StringSplitOptions.RemoveEmptyEntries
                )
                : [""];
        string[] endings = OperatingSystem.IsWindows() ? [".exe", ""] : [""];
        return folders
            .SelectMany(folder => endings.Select(ending => Path.GetFullPath(Path.Combine(folder, program + ending))))
            .FirstOrDefault(IsExecutable);
    }

    private static bool IsExecutable(string file) =>
        File.Exists(file)
        && (
            OperatingSystem.IsWindows()
            || (
                File.GetUnixFileMode(file)
                & (UnixFileMode.UserExecute | UnixFileMode.GroupExecute | UnixFileMode.OtherExecute)
            ) != 0
        );
}
