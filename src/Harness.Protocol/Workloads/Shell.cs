namespace Harness.Protocol.Workloads;

/// <summary>
/// A session is ready only when its shell responds: Explorer on Windows, and the window manager on Linux.
/// </summary>
public static class Shell
{
    /// <summary>The timer of the wait for the shell. When it fails, so has the logon.</summary>
    public const string Timer = "logon.shell";
}
