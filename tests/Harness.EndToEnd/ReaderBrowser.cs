using Harness.Protocol;
using Microsoft.Playwright;

namespace Harness.EndToEnd;

/// <summary>Chromium, as a reader of our pages has it.</summary>
internal sealed class ReaderBrowser(IPlaywright playwright, IBrowser browser) : IAsyncDisposable
{
    public const int Phone = 390;

    public static async Task<ReaderBrowser> StartAsync()
    {
        ProductTest.Needs("chromium");
        var playwright = await Playwright.CreateAsync();
        var options = new BrowserTypeLaunchOptions
        {
            ExecutablePath = Programs.Find("chromium"),
            Args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        };
        return new ReaderBrowser(playwright, await playwright.Chromium.LaunchAsync(options));
    }

    /// <summary>The cells of the first table whose head has a column, with the head first.</summary>
    public static Task<string[][]> Table(IPage page, string column) =>
        page.Locator("table", new() { Has = page.Locator("th").GetByText(column, new() { Exact = true }) })
            .First.EvaluateAsync<string[][]>(
                "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))"
            );

    /// <param name="address">A file or a URL.</param>
    public async Task<IPage> OpenAsync(string address, int width = 1100, bool isDark = false, bool hasScripts = false)
    {
        var page = await browser.NewPageAsync(
            new()
            {
                ViewportSize = new() { Width = width, Height = 800 },
                ColorScheme = isDark ? ColorScheme.Dark : ColorScheme.Light,
                JavaScriptEnabled = hasScripts,
            }
        );
        page.SetDefaultTimeout(120_000);
        await page.GotoAsync(new Uri(address).AbsoluteUri);
        return page;
    }

    public async ValueTask DisposeAsync()
    {
        await browser.CloseAsync();
        playwright.Dispose();
    }
}
