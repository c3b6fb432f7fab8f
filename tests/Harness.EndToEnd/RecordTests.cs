using Microsoft.Playwright;

namespace Harness.EndToEnd;

/// <summary>
/// A second Playwright plays the person. Its input goes through the browser's protocol, as real mouse and key events.
/// </summary>
public sealed class RecordTests : ProductTest
{
    [Fact]
    public async Task A_recording_replays_under_another_login_and_holds_no_password()
    {
        Needs("chromium", "Xvfb");
        using var site = new CrmSite();
        var users = Scratch.Write(
            "users.csv",
            $"login,pw\nann,{CrmSite.PasswordStart}ann\nbob,{CrmSite.PasswordStart}bob\n"
        );
        var display = Start(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
        await Wait.Until(() => display.Output.Length > 0, () => display.Errors);
        var port = FreePort();
        var browser = Scratch.Write("browser", $"#!/bin/sh\nexec chromium --remote-debugging-port={port} \"$@\"\n");
        await TestProcess.OutputOf("chmod", "+x", browser);
        var workload = Scratch["crm.yaml"];

        var recorder = Start(
            [Cli, "record", $"{site.Address}login", "--out", workload, "--data", users, "--browser", browser, "--json"],
            ("DISPLAY", $":{display.Output.Trim()}")
        );
        await recorder.WaitForMessage("Recording.");
        await WorkAsBob(port);
        await recorder.ExitsWith(0);
        var recorded = site.Done.ToList();
        site.Done.Clear();
        var text = File.ReadAllText(workload);
        TestContext.Current.TestOutputHelper?.WriteLine(text);
        await Start(["env", "-C", Scratch.Root, Cli, "try", workload]).ExitsWith(0);

        Assert.Equal(["bob: login", "bob: order n", "bob: attach 102400 on"], recorded);
        Assert.Equal(recorded.Select(done => done.Replace("bob", "ann")), site.Done);
        Assert.DoesNotContain(CrmSite.PasswordStart, text + recorder.Output + recorder.Errors);
        Assert.Contains("log-in", recorder.Json.At("timers").EnumerateArray().Select(timer => timer.GetString()));
        Assert.Contains("tab: new", text);
        Assert.Contains("download:", text);
    }

    [Fact]
    public async Task A_recording_replaces_no_file()
    {
        var kept = Scratch.Write("w.yaml", "mine");

        var refused = await Harness("record", "http://127.0.0.1:1/", "--out", kept).ExitsWith(2);

        Assert.Contains("replaces no file", refused.Errors);
        Assert.Equal("mine", File.ReadAllText(kept));
    }

    private async Task WorkAsBob(int port)
    {
        using var playwright = await Playwright.CreateAsync();
        var browser = await playwright.Chromium.ConnectOverCDPAsync($"http://127.0.0.1:{port}", new() { SlowMo = 300 });
        var page = browser.Contexts[0].Pages[0];
        page.SetDefaultTimeout(120_000);
        page.Dialog += (_, dialog) => dialog.AcceptAsync();

        await page.ClickAsync("#user");
        await page.Keyboard.TypeAsync("bob");
        await page.Keyboard.PressAsync("Tab");
        await page.Keyboard.TypeAsync($"{CrmSite.PasswordStart}bob");
        await page.ClickAsync("#go");
        await page.FrameLocator("#orders").Locator("#region").SelectOptionAsync("North");
        await page.FrameLocator("#orders").Locator("#send").ClickAsync();
        await page.RunAndWaitForDownloadAsync(() => page.ClickAsync("text=Report"));
        var guide = await page.RunAndWaitForPopupAsync(() => page.ClickAsync("text=Guide"));
        await guide.ClickAsync("#help");
        await page.BringToFrontAsync();
        var chooser = await page.RunAndWaitForFileChooserAsync(() => page.ClickAsync("text=Choose"));
        await chooser.SetFilesAsync(Scratch.Write("note.txt", new string('a', 102_400)));
        await page.CheckAsync("[name=urgent]");
        await page.ClickAsync("#attach");
        await page.WaitForURLAsync("**/attach");
        // The recorder holds a click back until no second one can follow, or until the next action.
        await page.CheckAsync("[name=urgent]");
        await guide.CloseAsync();
        await page.CloseAsync();
    }
}
