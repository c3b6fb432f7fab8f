namespace Harness.EndToEnd;

internal static class Browser
{
    /// <summary>Those that have their profile in a test's temporary folder.</summary>
    public static List<string> Running(Scratch scratch) =>
        [
            .. Directory
                .GetDirectories("/proc")
                .Select(folder => TestProcess.ReadOrEmpty($"{folder}/cmdline"))
                .Where(command => command.Contains($"--user-data-dir={scratch.Root}")),
        ];

    public static async Task<Printed> Print(string page)
    {
        using var scratch = new Scratch();
        await TestProcess.OutputOf([
            "chromium",
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            .. Environment.IsPrivilegedProcess ? ["--no-sandbox"] : Array.Empty<string>(),
            $"--user-data-dir={scratch["profile"]}",
            $"--print-to-pdf={scratch["page.pdf"]}",
            new Uri(page).AbsoluteUri,
        ]);
        var text = await TestProcess.OutputOf("pdftotext", scratch["page.pdf"], "-");
        var pictures = await TestProcess.OutputOf("pdfimages", "-list", scratch["page.pdf"]);
        return new(text.ReplaceLineEndings(" "), pictures.Split('\n').Count(line => line.Contains(" image ")))
        {
            Pages = [.. text.Split('\f')],
        };
    }

    /// <summary>The text as Chromium prints it, and how many pictures reached the paper.</summary>
    public sealed record Printed(string Text, int Pictures)
    {
        public required List<string> Pages { get; init; }
    }
}
