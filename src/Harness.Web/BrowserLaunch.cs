using Harness.Protocol;
using Harness.Protocol.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>Which browser is started, and how.</summary>
internal static class BrowserLaunch
{
    public const string InstallAdvice = "Install it, or give its path in browser.program.";

    private static readonly string[] WindowsPrograms =
    [
        @"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
        @"%ProgramFiles%\Microsoft\Edge\Application\msedge.exe",
        @"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
        @"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    ];

    private static readonly string[] OtherPrograms =
    [
        "microsoft-edge",
        "google-chrome",
        "chromium",
        "chromium-browser",
    ];

    /// <remarks>The parameters are those of <see cref="InstalledBrowser.StartAsync"/>.</remarks>
    public static BrowserTypeLaunchOptions Options(
        BrowserSettings? settings,
        string? trustedKey,
        IReadOnlyList<string> hidden,
        IReadOnlyList<string>? onlySites
    )
    {
        var program = FindProgram(settings?.Program);
        if (BrowserPolicies.Obstacle(program, limitsSites: onlySites is not null) is { } obstacle)
            throw new InvalidOperationException(obstacle);

        var arguments = new List<string>();
        if (trustedKey is not null)
            arguments.Add($"--ignore-certificate-errors-spki-list={trustedKey}");
        if (settings?.IntegratedAuth is { } hosts)
            arguments.Add($"--auth-server-allowlist={string.Join(',', hosts)}");
        if (onlySites is not null)
        {
            // Nothing listens on port 1, so only the sites that bypass this proxy can be reached.
            var bypassed = string.Join(';', onlySites);
            arguments.Add("--proxy-server=127.0.0.1:1");
            arguments.Add($"--proxy-bypass-list=<-loopback>;{bypassed}");
        }

        // On Linux, Chromium's sandbox does not work for root.
        var canUseSandbox = OperatingSystem.IsWindows() || !Environment.IsPrivilegedProcess;
        var variables = Environment.GetEnvironmentVariables().Keys.Cast<string>().Except(hidden);
        return new()
        {
            ExecutablePath = program,
            Headless = settings?.Headless ?? !Display.IsPresent,
            ChromiumSandbox = settings?.Sandbox ?? canUseSandbox,
            Args = arguments,
            Env = variables.ToDictionary(name => name, name => Environment.GetEnvironmentVariable(name) ?? ""),
            // Ctrl+C is the controller's, which logs sessions off in order.
            HandleSIGINT = false,
        };
    }

    public static BrowserTypeLaunchPersistentContextOptions ForProfile(
        BrowserTypeLaunchOptions options,
        ViewportSize size
    ) =>
        new()
        {
            ExecutablePath = options.ExecutablePath,
            Headless = options.Headless,
            ChromiumSandbox = options.ChromiumSandbox,
            Args = options.Args,
            Env = options.Env,
            HandleSIGINT = options.HandleSIGINT,
            ViewportSize = size,
        };

    public static InvalidOperationException Failure(Exception error)
    {
        var why = error.Message.Contains("sandboxing failed")
            ? "its sandbox does not work here; see browser.sandbox"
            : WebPage.FirstLine(error);
        return new InvalidOperationException($"the browser did not start: {why}");
    }

    private static string FindProgram(string? named)
    {
        var usual = OperatingSystem.IsWindows() ? WindowsPrograms : OtherPrograms;
        var choices = named is null ? usual : [named];
        foreach (var choice in choices)
        {
            if (Programs.Find(Environment.ExpandEnvironmentVariables(choice)) is { } found)
                return found;
        }

        var wanted = named ?? "Edge, Chrome or Chromium";
        throw new InvalidOperationException($"{wanted} was not found. {InstallAdvice}");
    }
}
