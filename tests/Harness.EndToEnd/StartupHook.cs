using System.Diagnostics.CodeAnalysis;

/// <summary>
/// With this assembly in DOTNET_STARTUP_HOOKS, the runtime calls it inside the product. It throws on a thread of its
/// own once a file exists, as a fault of ours would.
/// </summary>
[SuppressMessage("Design", "CA1050", Justification = "The runtime looks for it outside any namespace.")]
internal static class StartupHook
{
    public const string TriggerVariable = "FAIL_WHEN_FILE_EXISTS";

    public static void Initialize()
    {
        var trigger = Environment.GetEnvironmentVariable(TriggerVariable);
        // The agents that the controller starts stay sound.
        Environment.SetEnvironmentVariable("DOTNET_STARTUP_HOOKS", null);
        new Thread(() =>
        {
            while (!File.Exists(trigger))
                Thread.Sleep(20);
            throw new InvalidOperationException("A fault\nfor the test.");
        }).Start();
    }
}
