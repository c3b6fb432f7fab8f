using Microsoft.Win32;

namespace Harness.Web;

/// <summary>Group policies that override what a browser is started with.</summary>
internal static class BrowserPolicies
{
    public static string? Obstacle(string program, bool limitsSites)
    {
        var maker = Path.GetFileName(program).Contains("edge", StringComparison.OrdinalIgnoreCase)
            ? @"Microsoft\Edge"
            : @"Google\Chrome";
        object? Read(string hive, string name) =>
            OperatingSystem.IsWindows() ? Registry.GetValue($@"{hive}\SOFTWARE\Policies\{maker}", name, null) : null;
        return Obstacle(name => Read("HKEY_LOCAL_MACHINE", name) ?? Read("HKEY_CURRENT_USER", name), limitsSites);
    }

    internal static string? Obstacle(Func<string, object?> read, bool limitsSites) =>
        read("RemoteDebuggingAllowed") is 0
            ? "the browser's policy RemoteDebuggingAllowed forbids automation. Lift it for the test"
        : read("DeveloperToolsAvailability") is 2
            ? "the browser's policy DeveloperToolsAvailability forbids automation. Lift it for the test"
        : limitsSites
        && (read("ProxySettings") ?? read("ProxyMode") ?? read("ProxyServer") ?? read("ProxyPacUrl")) is not null
            ? "a policy sets the browser's proxy, so that passwords could not be kept to the target's sites. Lift it on the launcher"
        : null;
}
