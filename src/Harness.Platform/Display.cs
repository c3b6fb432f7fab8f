namespace Harness.Protocol;

public static class Display
{
    /// <summary>Whether a program that starts here has a desktop to draw on.</summary>
    public static bool IsPresent =>
        OperatingSystem.IsWindows() || !string.IsNullOrEmpty(Environment.GetEnvironmentVariable("DISPLAY"));
}
