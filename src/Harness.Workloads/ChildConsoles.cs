using System.Runtime.InteropServices;

namespace Harness.Workloads;

internal static partial class ChildConsoles
{
    /// <summary>
    /// A console program shares its parent's console. When the agent has none, Windows would open a window for each,
    /// which takes the focus and is load that no user brings.
    /// </summary>
    public static bool MustBeHidden { get; } = OperatingSystem.IsWindows() && GetConsoleProcessList([0], 1) == 0;

    [LibraryImport("kernel32")]
    private static partial int GetConsoleProcessList([Out] int[] processes, int room);
}
