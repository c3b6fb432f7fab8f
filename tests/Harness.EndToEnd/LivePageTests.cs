using System.Net;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.Playwright;
using static Microsoft.Playwright.Assertions;

namespace Harness.EndToEnd;

/// <summary>Real runs with local sessions, watched in Chromium.</summary>
public sealed class LivePageTests : ProductTest
{
    private const string Clock = @"\d+:\d\d:\d\d";

    static LivePageTests() => SetDefaultExpectTimeout(120_000);

    [Fact]
    public async Task A_run_is_shown_as_it_stands_until_it_is_stopped()
    {
        Needs("promtool");
        await using var browser = await ReaderBrowser.StartAsync();
        var failsInOne = "{ name: save-the-quarterly-report, run: [sh, -c, 'test {session.number} != 4'] }";
        var run = Run(
            "name=<b>\"farm",
            "ramp={ sessions: 6, over: 12s, hold: 1h }",
            $"workload.steps=[think: 300ms, {failsInOne}]"
        );
        var address = await AddressOf(run);
        var page = await browser.OpenAsync(address, ReaderBrowser.Phone, hasScripts: true);

        await Expect(Tile(page, "Launched")).ToContainTextAsync("6 of 6");
        await Expect(Tile(page, "Active")).ToContainTextAsync("6");
        await Expect(Tile(page, "Time left")).ToContainTextAsync(new Regex(@"0:5\d:\d\d"));
        await Expect(Tile(page, "Recent response")).ToContainTextAsync(new Regex(@"\d ms\s*threshold 60,000 ms"));
        await Expect(page.Locator("#response-chart")).ToContainTextAsync("Threshold 60,000 ms");
        Assert.Equal("<b>\"farm", await page.InnerTextAsync("h1"));
        Assert.DoesNotMatch(@"\d (s|min|h)\b", await page.InnerTextAsync("#tiles"));

        var rows = page.Locator("#sessions tr");
        await Expect(rows.First)
            .ToContainTextAsync(new Regex($"user004.*{Environment.MachineName}.*{Clock} save-.*: "));
        await AssertItKeepsScrollAndSelection(page);
        await AssertItTakesNoInputOnLoopback(address);
        await AssertMetrics(address);

        // Frozen agents keep their clients open. Nothing but their silence tells of them.
        var frozen = run.Children("vdi-harness-agent")
            .Where(id => !TestProcess.CommandLine(id).Contains(" monitor"))
            .Take(2)
            .ToList();
        frozen.Add(run.Children(" monitor")[0]);
        await Task.WhenAll(frozen.Select(id => TestProcess.Signal("STOP", id)));
        await Expect(rows.Nth(1)).ToContainTextAsync("not answering");
        await Expect(rows.First).ToContainTextAsync("not answering");
        await Expect(page.Locator("#machines tr").First).ToContainTextAsync(new Regex($"n/an/a.*silent for {Clock}"));
        await Task.WhenAll(frozen.Select(id => TestProcess.Signal("CONT", id)));

        await TestProcess.Signal("STOP", run.Id);
        await Expect(page.Locator("#alarm")).ToContainTextAsync("Cut off");
        await TestProcess.Signal("CONT", run.Id);
        await Expect(page.Locator("#alarm")).ToBeHiddenAsync();

        await TestProcess.Signal("INT", -run.Id);
        await run.ExitsWith(130);
        await Expect(page.Locator("#state")).ToHaveTextAsync("Stopped.");
    }

    [Fact]
    public async Task An_experiment_shows_its_course_through_a_resume_to_its_report()
    {
        await using var browser = await ReaderBrowser.StartAsync();
        string[] settings =
        [
            "configurations={ a: {}, b: {} }",
            "repeats=2",
            "ramp={ sessions: 2, over: 1s, hold: 1s }",
            "experiment={ settle: 0s, idle_cpu: 1 }",
            // The second attempt fails, and the fourth waits for the test.
            "hooks.reset=[sh, -c, 'echo >> tries; n=$(wc -l < tries); [ $n != 2 ] || { echo no disk; exit 1; }; "
                + "[ $n -lt 4 ] || until [ -e go ]; do sleep 0.2; done']",
        ];
        var first = Run(settings);
        var page = await browser.OpenAsync(await AddressOf(first), hasScripts: true);

        await Expect(page.Locator("#position")).ToHaveTextAsync("Run 3 of 4: b");
        await Expect(page.Locator("#answer")).ToContainTextAsync("Waiting. reset b");
        var attempts = await ReaderBrowser.Table(page, "Configuration");
        Assert.Equal(["01-a", "02-b", "02-b-try2"], attempts[1..].Select(row => row[0]));
        Assert.Matches(@"^at least \d session", attempts[1][2]);
        Assert.Matches("^failed: The reset hook of b .*no disk", attempts[2][2]);
        await Expect(Tile(page, "Active")).ToHaveCountAsync(0);
        await TestProcess.Signal("INT", -first.Id);
        await first.ExitsWith(130);

        var resumed = Run(settings);
        page = await browser.OpenAsync(await AddressOf(resumed), hasScripts: true);
        await Expect(page.Locator("#attempts")).ToContainTextAsync("02-b-try2");
        await Expect(page.Locator("#position")).ToHaveTextAsync("Run 3 of 4: b");
        Scratch.Write("go", "");
        await resumed.ExitsWith(0);

        await Expect(page.Locator("#answer")).ToContainTextAsync("Finished. a carries at least");
        await Expect(page.Locator("#report")).ToContainTextAsync(Path.Combine(RunFolder, "report.html"));
        var report = await page.RunAndWaitForPopupAsync(() => page.ClickAsync("#report-link"));
        await Expect(report.Locator(".kind").First).ToHaveTextAsync("User-density report");
    }

    [Fact]
    public async Task An_invalid_run_says_why()
    {
        await using var browser = await ReaderBrowser.StartAsync();
        var run = Run(
            "target={ connector: command, client: [sh, -c, 'until [ -e \"$HOME/go\" ]; do sleep 0.2; done; exit 9'] }"
        );
        var page = await browser.OpenAsync(await AddressOf(run), hasScripts: true);
        await Expect(page.Locator("#sessions")).ToContainTextAsync("logging on");

        Scratch.Write("home/go", "");
        await run.ExitsWith(3);

        await Expect(page.Locator("#answer"))
            .ToContainTextAsync(new Regex("^Invalid. .*The first session, of user001, failed"));
    }

    private static async Task<string> AddressOf(TestProcess run)
    {
        await run.WaitForMessage("Live page: ");
        return Regex.Match(run.Errors, @"Live page: (\S+)").Groups[1].Value;
    }

    private static ILocator Tile(IPage page, string label) =>
        page.Locator("#tiles div", new() { Has = page.GetByText(label, new() { Exact = true }) });

    private static async Task AssertItKeepsScrollAndSelection(IPage page)
    {
        const string Look =
            "[document.querySelector('#session-list').scrollLeft, scrollY, getSelection().toString()].join()";
        await page.EvaluateAsync(
            """
            const list = document.querySelector('#session-list');
            list.scrollIntoView();
            list.scrollLeft = 60;
            getSelection().selectAllChildren(list.querySelector('tbody tr:last-child td'));
            """
        );
        var before = await page.EvaluateAsync<string>(Look);
        for (var update = 0; update < 2; update++)
            await Expect(Tile(page, "Run time"))
                .Not.ToHaveTextAsync((await Tile(page, "Run time").TextContentAsync())!);

        Assert.Matches(@"^60,[1-9]\d+(\.\d+)?,user006$", before);
        Assert.Equal(before, await page.EvaluateAsync<string>(Look));
        Assert.Equal(ReaderBrowser.Phone, await page.EvaluateAsync<int>("document.documentElement.scrollWidth"));
        Assert.InRange((await page.Locator("#response-chart text").First.BoundingBoxAsync())!.Height, 11, 20);
    }

    private static async Task AssertItTakesNoInputOnLoopback(string address)
    {
        var port = new Uri(address).Port;
        var listener = await TestProcess.OutputOf("ss", "-Hltn", $"sport = :{port}");
        Assert.Matches($@"^\S+ +\S+ +\S+ +127\.0\.0\.1:{port} [^\n]*\n$", listener);

        using var client = new HttpClient { BaseAddress = new Uri(address) };
        var status = JsonSerializer.Deserialize<JsonElement>(await client.GetStringAsync("status.json"));
        Assert.Equal(("running", 6), (status.Text("state"), status.At("run.sessions").GetArrayLength()));
        Assert.Contains("Response against load", await client.GetStringAsync("snapshot"));
        Assert.Equal(HttpStatusCode.MethodNotAllowed, (await client.PostAsync("", null)).StatusCode);
        Assert.Equal(HttpStatusCode.NotFound, (await client.GetAsync("run.db")).StatusCode);
        Assert.Equal(HttpStatusCode.NotFound, (await client.GetAsync("report.html")).StatusCode);
        client.DefaultRequestHeaders.Host = "elsewhere.invalid";
        Assert.Equal(HttpStatusCode.MisdirectedRequest, (await client.GetAsync("status.json")).StatusCode);
    }

    private async Task AssertMetrics(string address)
    {
        using var client = new HttpClient();
        var metrics = await client.GetStringAsync($"{address}metrics");
        Assert.Contains("vdi_harness_sessions_planned 6\n", metrics);
        Assert.Contains("vdi_harness_threshold_seconds 60\n", metrics);
        await Start(["sh", "-c", "promtool check metrics < \"$0\"", Scratch.Write("metrics.txt", metrics)])
            .ExitsWith(0);
    }
}
