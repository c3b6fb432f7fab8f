using Harness.Analysis.Imports;

namespace Harness.Monitoring.ProcessMonitor;

/// <summary>What an operation's name tells, where the trace lacks the columns that would.</summary>
internal static class Operation
{
    public const string Read = "read";
    public const string Write = "write";
    public const string Other = "other";

    public static string ClassOf(string name, string eventClass) =>
        eventClass.ToLowerInvariant() switch
        {
            "file system" => Trace.Files,
            [_, ..] given => given,
            _ when Starts(name, "Reg") => Trace.Registry,
            _ when Starts(name, "TCP", "UDP") => "network",
            _ when name.Contains("Profiling", StringComparison.OrdinalIgnoreCase) => "profiling",
            _ when Starts(name, "Process ", "Thread ", "Load Image") => "process",
            _ => Trace.Files,
        };

    public static string AccessOf(string name)
    {
        if (Starts(name, "RegSet", "RegDelete", "RegRename", "RegCreate", "Write", "Set"))
            return Write;
        return Starts(name, "RegQuery", "RegEnum", "RegOpen", "Read", "Query") ? Read : Other;
    }

    /// <summary>It returns when something changes, which may be minutes later.</summary>
    public static bool IsWait(string name) => name.Contains("NotifyChange", StringComparison.OrdinalIgnoreCase);

    /// <summary>Its path ends in the name of a value, below the key.</summary>
    public static bool IsOnValue(string name) => Starts(name, "RegQueryValue", "RegSetValue", "RegDeleteValue");

    private static bool Starts(string name, params string[] beginnings) =>
        beginnings.Any(beginning => name.StartsWith(beginning, StringComparison.OrdinalIgnoreCase));
}
