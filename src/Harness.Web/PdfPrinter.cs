using Harness.Protocol;
using Harness.Protocol.Workloads;
using Microsoft.Playwright;

namespace Harness.Web;

/// <summary>Prints our own pages with the installed browser.</summary>
public sealed class PdfPrinter : IAsyncDisposable
{
    private const string Remedy =
        "Give the path of Edge, Chrome or Chromium with --browser, or write a .docx file and save that as PDF.";

    private const float TimeoutMs = 300_000;

    private readonly InstalledBrowser _browser;

    private PdfPrinter(InstalledBrowser browser) => _browser = browser;

    /// <param name="program">The default is the browser that is installed.</param>
    /// <exception cref="RunFailedException">It did not start.</exception>
    public static async Task<PdfPrinter> StartAsync(string? program)
    {
        // It only opens a page that was made here, with scripts off, so it may do without a sandbox that a server
        // lacks.
        var settings = new BrowserSettings
        {
            Program = program,
            Headless = true,
            Sandbox = false,
        };
        try
        {
            return new PdfPrinter(await InstalledBrowser.StartAsync(settings, trustedKey: null, hidden: []));
        }
        catch (InvalidOperationException error)
        {
            var cause = error
                .Message.Replace(BrowserLaunch.InstallAdvice, "", StringComparison.Ordinal)
                .TrimEnd('.', ' ');
            throw new RunFailedException($"A PDF is printed by a browser, but {cause}. {Remedy}");
        }
    }

    /// <param name="footer">HTML for the foot of each page.</param>
    public async Task<byte[]> PrintAsync(string html, string footer)
    {
        try
        {
            await using var context = await _browser.NewContextAsync(
                new() { JavaScriptEnabled = false, Offline = true }
            );
            context.SetDefaultTimeout(TimeoutMs);
            var page = await context.NewPageAsync();
            await page.SetContentAsync(html);
            var options = new PagePdfOptions
            {
                PreferCSSPageSize = true,
                PrintBackground = true,
                Outline = true,
                Tagged = true,
                DisplayHeaderFooter = true,
                HeaderTemplate = "<span></span>",
                FooterTemplate = footer,
            };
            return await page.PdfAsync(options);
        }
        catch (Exception error) when (error is PlaywrightException or TimeoutException)
        {
            throw new RunFailedException($"The browser did not print the PDF: {WebPage.FirstLine(error)}. {Remedy}");
        }
    }

    public ValueTask DisposeAsync() => _browser.DisposeAsync();
}
