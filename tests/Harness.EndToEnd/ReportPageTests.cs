using System.Text.RegularExpressions;
using Microsoft.Playwright;
using static Harness.EndToEnd.ReaderBrowser;

namespace Harness.EndToEnd;

/// <summary>The questions that a reader brings to a report, asked in a browser with scripts off.</summary>
[Collection(TestQueues.Rehearsal)]
public sealed class ReportPageTests(RehearsalReports reports)
{
    private const string Scav1Run = "03-scav1";

    [Fact]
    public async Task The_contents_lead_to_each_run_and_each_run_leads_back()
    {
        var page = await reports.Experiment();

        await page.Locator("nav").GetByText("Every run").ClickAsync();
        Assert.InRange((await page.Locator("h3:text('Every run')").BoundingBoxAsync())!.Y, -1, 800);
        Assert.Equal(25, await page.Locator("td a").CountAsync());
        await page.GetByRole(AriaRole.Link, new() { Name = Scav1Run }).ClickAsync();
        Assert.StartsWith($"side-channel-scheduler: scav1, run {Scav1Run}", await page.TitleAsync());
        await page.GetByText("Back to the experiment").ClickAsync();
        Assert.Equal("side-channel-scheduler", await page.InnerTextAsync("h1"));
    }

    [Fact]
    public async Task A_run_names_the_bottleneck_that_size_gives()
    {
        var page = await reports.RunPage(Scav1Run);
        var size = await reports.Command("size", reports.FolderOf(Scav1Run), "--users", "100", "--json");

        var tile = await page.Locator(".tiles div", new() { HasText = "Bottleneck" }).InnerTextAsync();

        Assert.Contains("of the physical host's", tile);
        Assert.Contains(size.Json.Text("configurations.0.bottleneck.evidence"), tile);
    }

    [Theory]
    [InlineData(1100)]
    [InlineData(Phone)]
    public async Task The_response_at_a_load_is_the_same_by_pointer_keyboard_and_table(int width)
    {
        var page = await reports.RunPage(Scav1Run, width);
        await page.GetByText("The response at each load").ClickAsync();
        var table = await Table(page, "Responses");
        var shown = page.Locator(".readouts span:visible");
        string Expected(int row) =>
            $"{table[row][0]} sessions\nMedian: {table[row][2]}\n95th percentile: {table[row][3]}";

        await page.Locator(".readouts label").Last.HoverAsync();
        Assert.StartsWith(Expected(table.Length - 1), await shown.InnerTextAsync());

        await page.Mouse.MoveAsync(0, 0);
        await page.Locator(".readouts input").First.FocusAsync();
        await page.Keyboard.PressAsync("ArrowRight");
        Assert.StartsWith(Expected(2), await shown.InnerTextAsync());
    }

    [Fact]
    public async Task The_vm_with_the_most_ready_time_comes_first()
    {
        var page = await reports.Import();

        var vms = await Table(page, "VM");

        Assert.Equal(["poseidon", "1.3 (1.7)"], vms[1][..2]);
        Assert.Equal(6, vms.Length - 1);
        Assert.Contains("on poseidon", await page.InnerTextAsync(".tiles"));
        Assert.Equal(8, (await Table(await reports.RunPage(Scav1Run), "VM")).Length - 1);
    }

    [Fact]
    public async Task The_logon_charts_have_the_values_of_their_table()
    {
        var page = await reports.Experiment();
        var phases = await Table(page, "Phase, extension, operation");
        var logons = await Table(await reports.RunPage(Scav1Run), "Logons");

        var chart = await reports.Chart(reports.FolderOf(""), "mean-time-of-each-phase");
        var extension = phases.Single(row => row[0].Trim() == "Group Policy Registry");
        Assert.Contains("- Group Policy Registry", chart);
        Assert.Contains($"{extension[1]} default", chart);
        Assert.Contains($"{extension[5]} scav1", chart);

        var byLoad = await reports.Chart(reports.FolderOf(Scav1Run), "logon-time-against-load");
        Assert.Equal(["Mean", "Median"], logons[0][3..5]);
        Assert.NotEmpty(logons[1..^1]);
        Assert.All(logons[1..^1], row => Assert.Contains(row[3], byLoad));
    }

    [Fact]
    public async Task A_figure_is_shown_as_measured_when_the_reference_is_zero()
    {
        var page = await reports.Experiment();

        var row = await page.Locator("tr", new() { HasText = "Ready time per vCPU" }).Last.InnerTextAsync();

        Assert.Matches(@"\s0%\s(?s:.*)\s2\d(\.\d)?%\s+as measured", row);
        Assert.DoesNotContain("n/a", row);
    }

    [Fact]
    public async Task The_recommendation_says_what_it_gives_up() =>
        Assert.Matches(
            "^With default, .* default has no side-channel protection .* If you need that, scav2 comes to",
            await (await reports.Experiment()).InnerTextAsync(".answer")
        );

    [Fact]
    public async Task Each_sum_of_money_has_its_currency_and_its_label()
    {
        var page = await reports.Experiment();

        var options = await Table(page, "Cost of the hosts");

        Assert.Matches(@"^EUR 4\d0,000\nEUR 1\d0,000 more$", options.Single(row => row[0] == "scav1")[6]);
        Assert.Contains(
            "One physical host costs EUR 20,000. Below a number of hosts or a cost is its difference from default.",
            await page.InnerTextAsync("main")
        );
    }

    [Fact]
    public async Task The_answers_are_in_plain_words()
    {
        var answers = await (await reports.Experiment()).Locator("main > ul").First.InnerTextAsync();

        Assert.Matches(@"scav1 carries 4\d% fewer users than default \(\d+ against \d+\)", answers);
        Assert.DoesNotMatch(@"x\d\.\d\d", answers);
    }

    [Fact]
    public async Task Each_table_of_a_trace_adds_up_and_each_session_is_accounted_for()
    {
        var page = await reports.Import();
        foreach (var column in new[] { "Class of operation", "Access", "Operation", "Process", "Hive", "Key" })
        {
            var table = await Table(page, column);
            var counts = table[1..].Select(row => long.Parse(row[^3].Replace(",", ""))).ToList();
            Assert.Equal(counts[^1], counts[..^1].Sum());
            Assert.Equal(table[0], table[0].Distinct());
            Assert.All(table, row => Assert.NotEqual("", row[0].Trim()));
        }
        Assert.Contains("includes all its subkeys", await page.InnerTextAsync("main"));

        var run = await reports.RunPage(Scav1Run);
        Assert.Equal(["All", "400"], (await Table(run, "How the sessions ended"))[^1]);
        Assert.Contains("Every session logged on: 400 of 400.", await run.InnerTextAsync("main"));
        Assert.DoesNotContain(
            "Logon: connect",
            await (await reports.Experiment()).InnerTextAsync("main"),
            StringComparison.Ordinal
        );
    }

    [Fact]
    public async Task On_a_phone_the_charts_are_legible_and_costs_stay_beside_their_names()
    {
        const double LeastTextPixels = 10.5;
        var page = await reports.Experiment(Phone);

        // A chart's text has 12 pixels, and its picture twice the pixels of its size.
        var texts = await page.EvaluateAsync<double[]>(
            "[...document.querySelectorAll('.plot img')].map(image => 24 * image.width / image.naturalWidth)"
        );
        Assert.NotEmpty(texts);
        Assert.All(texts, pixels => Assert.InRange(pixels, LeastTextPixels, 13));
        Assert.Equal(Phone, await page.EvaluateAsync<int>("document.documentElement.scrollWidth"));

        var options = page.Locator(".table").First;
        await options.EvaluateAsync("table => table.scrollLeft = 10000");
        var name = (await options.GetByText("scav1-4-vms").BoundingBoxAsync())!;
        var cost = (
            await options.Locator("tr", new() { HasText = "scav1-4-vms" }).Locator("td").Nth(6).BoundingBoxAsync()
        )!;
        Assert.InRange(name.X, 0, 20);
        Assert.InRange(cost.X + cost.Width, name.X + name.Width, Phone);
    }

    [Fact]
    public async Task A_page_is_dark_in_dark_mode_and_white_on_paper()
    {
        var page = await reports.Experiment(isDark: true);
        Task<string> Style(string selector, string name) =>
            page.EvaluateAsync<string>($"getComputedStyle(document.querySelector('{selector}')).{name}");
        async Task<int> Red(string name) => int.Parse(Regex.Match(await Style("html", name), @"\d+").Value);

        Assert.InRange(await Red("backgroundColor"), 0, 40);
        Assert.InRange(await Red("color"), 200, 255);
        Assert.Contains("invert", await Style(".plot img", "filter"));

        await page.EmulateMediaAsync(new() { Media = Media.Print });
        Assert.Equal((255, "none"), (await Red("backgroundColor"), await Style(".plot img", "filter")));
    }
}
