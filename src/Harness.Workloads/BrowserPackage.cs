using Harness.Protocol;

namespace Harness.Workloads;

/// <summary>Playwright and its driver, which the agent's own zip leaves to a second one.</summary>
internal static class BrowserPackage
{
    public static void Require()
    {
        if (File.Exists(Path.Combine(AppContext.BaseDirectory, "Microsoft.Playwright.dll")))
            return;

        var runtime = OperatingSystem.IsWindows() ? "win-x64" : "linux-x64";
        var zip = $"vdi-harness-agent-browser-{Product.Version}-{runtime}.zip";
        var then = OperatingSystem.IsWindows() ? ", and run Install-Agent.ps1 again" : "";
        throw new InvalidOperationException(
            $"browser steps need Playwright, which this agent lacks. "
                + $"Unzip {zip} where the agent's zip was unzipped{then}"
        );
    }
}
