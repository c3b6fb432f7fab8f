using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

public sealed class BrowserTests : ProductTest
{
    [Fact]
    public async Task Two_browser_workers_time_their_pages_and_leave_no_browser()
    {
        Needs("chromium");
        var shipped = File.ReadAllText(Repository.PathOf("scenarios/workloads/browser-worker.yaml"));
        var workload = Scratch.Write("w.yaml", Regex.Replace(shipped, "think: .*", "think: 400ms"));
        var run = RunScenario(
            Repository.PathOf("scenarios/browser.yaml"),
            $"workload={workload}",
            "baseline={ probes: 2, warm_up: 1, pause: 100ms }",
            "limits.threshold={ absolute: 1m }",
            "ramp={ sessions: 2, over: 1s, hold: 1h }"
        );
        await run.WaitForMessage(" hold ");

        foreach (var timer in new[] { "browser.start", "home-page", "search", "video-start" })
        {
            var passed = $"SELECT 1 FROM events WHERE name = '{timer}' AND outcome = 'ok'";
            await Wait.Until(() => Query(passed).Count > 0, () => $"{timer} has not passed.\n{run.Errors}");
        }
        Assert.NotEmpty(Browser.Running(Scratch));
        await TestProcess.Signal("INT", run.Id);
        var result = (await run.ExitsWith(130)).Json;

        Assert.InRange(result.Number("agent.memory_mb"), 40, 500);
        Assert.Empty(Browser.Running(Scratch));
    }

    [Fact]
    public async Task Try_goes_on_after_a_failure_with_a_picture_and_a_new_browser()
    {
        Needs("chromium");
        var workload = Scratch.Write(
            "w.yaml",
            """
            steps:
              - browser: { goto: orders, fill: '#search', text: '<b>{user}' }
              - browser: { assert: '#count', text: "0 orders with '<b>{user}'" }
              - browser: { goto: absent }
              - browser: { click: a }
              - think: 1h
              - browser: { goto: 'video?size=720', play: video }
            """
        );

        var trial = await Start([
                "env",
                "-C",
                Scratch.Root,
                Path.Combine(AppContext.BaseDirectory, "vdi-harness"),
                "try",
                workload,
                "--json",
            ])
            .ExitsWith(3);

        Assert.Equal(
            "ok ok ok failed ok ok",
            string.Join(' ', trial.Json.At("steps").EnumerateArray().Select(step => step.Text("outcome")))
        );
        Assert.Contains(Assert.Single(Directory.GetFiles(Scratch.Root, "*.png")), trial.Json.Text("steps.3.detail"));
        Assert.Contains("not tried, after that failure: step 4 (browser)", trial.Errors);
        Assert.Empty(Browser.Running(Scratch));
    }

    [Fact]
    public async Task Steps_follow_a_key_s_navigation_and_find_a_late_element_behind_a_hidden_one()
    {
        Needs("chromium");
        var next = new Uri(
            Scratch.Write(
                "next.html",
                "<p hidden>old</p>"
                    + "<script>setTimeout(() => "
                    + "document.body.insertAdjacentHTML('beforeend', '<p>new</p>'), 300)</script>"
            )
        );
        var form = new Uri(Scratch.Write("form.html", $"<form action='{next.AbsoluteUri}'><input></form>"));
        var workload = Scratch.Write(
            "w.yaml",
            $$"""
            steps:
              - browser: { goto: '{{form.AbsoluteUri}}', fill: input, text: a, press: Enter, wait_for: p }
                timeout: 1m
              - browser: { assert: p, text: new }
              - think: 1s
            """
        );

        Assert.Equal(3, (await Harness("try", workload, "--json").ExitsWith(0)).Json.At("steps").GetArrayLength());
    }
}
