using Microsoft.Win32;

namespace Harness.Web;

/// <summary>Group policies that override what a browser is started with.</summary>
internal static class BrowserPolicies
{
    private static readonly string[] ProxyPolicies = ["ProxySettings", "ProxyMode", "ProxyServer", "ProxyPacUrl"];

    /// <returns>Why the browser cannot be used here; null when it can.</returns>
    public static string? Obstacle(string program, bool limitsSites)
    {
        var maker = Path.GetFileName(program).Contains("edge", StringComparison.OrdinalIgnoreCase)
            ? @"Microsoft\Edge"
            : @"Google\Chrome";
        object? Read(string hive, string name) =>
            OperatingSystem.IsWindows() ? Registry.GetValue($@"{hive}\SOFTWARE\Policies\{maker}", name, null) : null;
        return Obstacle(name => Read("HKEY_LOCAL_MACHINE", name) ?? Read("HKEY_CURRENT_USER", name), limitsSites);
    }

    internal static string? Obstacle(Func<string, object?> read, bool limitsSites)
    {
        const int Disabled = 0;
        const int DeveloperToolsDisallowed = 2;

        if (read("RemoteDebuggingAllowed") is Disabled)
            return "the browser's policy RemoteDebuggingAllowed forbids automation. Lift it for the test";
        if (read("DeveloperToolsAvailability") is DeveloperToolsDisallowed)
            return "the browser's policy DeveloperToolsAvailability forbids automation. Lift it for the test";

        if (limitsSites && ProxyPolicies.Any(name => read(name) is not null))
        {
            return "a policy sets the browser's proxy, so that passwords could not be kept to the target's sites. "
                + "Lift it on the launcher";
        }

        return null;
    }
}
