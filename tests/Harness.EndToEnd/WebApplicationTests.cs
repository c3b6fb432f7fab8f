namespace Harness.EndToEnd;

public sealed class WebApplicationTests : ProductTest
{
    private const string Example = """
        data: users.csv
        secrets: { app: { env: APP_PASSWORD } }
        setup:
          - browser: { goto: 'https://crm.lab.example/login', fill: '#user', text: '{data.login}' }
          - browser: { fill: '#password', text: '{secret.app}', click: '#go', wait_for: '#home' }
        steps:
          - { optional: true, timeout: 2s, browser: { click: '#accept-cookies' } }
          - repeat:
              times: 3
              steps:
                - { name: choose, browser: { frame: '#orders', select: '#region', option: North } }
                - { name: send, browser: { frame: '#orders', dialog: accept, click: '#send' } }
          - think: 5s
        """;

    [Fact]
    public async Task Each_session_has_its_own_login_a_503_counts_once_and_the_secret_is_in_no_file()
    {
        Needs("chromium");
        using var site = new CrmSite();
        site.RefuseNextOrder();
        Scratch.Write("users.csv", "login\nann\nbob\n");
        var workload = Scratch.Write("w.yaml", Example.Replace("https://crm.lab.example/", $"{site.Address}"));
        string[] settings =
        [
            "--set",
            $"workload={workload}",
            "--set",
            "ramp={ sessions: 2, over: 1s, hold: 1h }",
            "--set",
            "timeouts.workload_ready=3m",
        ];

        var run = Start(
            [Cli, "run", LightScenario(), "--out", RunFolder, "--json", .. settings],
            ("APP_PASSWORD", CrmSite.PasswordStart)
        );
        int Count(string what) => site.Done.Count(done => done.EndsWith(what, StringComparison.Ordinal));
        await Wait.Until(
            () => Count("ann: order n") >= 3 && Count("bob: order n") >= 3 && Count("login") == 3,
            () => $"{string.Join(", ", site.Done)}\n{run.Errors}"
        );
        await TestProcess.Signal("INT", run.Id);
        await run.ExitsWith(130);

        var failure = Assert.Single(
            Query("SELECT name || ': ' || detail FROM events WHERE outcome <> 'ok' AND kind IN ('step', 'timer')")
        );
        Assert.StartsWith($"send: {site.Address}orders answered with status 503", failure);
        AssertNoTraceOf(CrmSite.PasswordStart, run);
    }

    [Fact]
    public async Task Browser_steps_work_a_site_of_the_company_s_own_authority()
    {
        Needs("chromium");
        var (certificate, authority) = CrmSite.Certify();
        using var site = new CrmSite(certificate);
        using var stranger = new CrmSite(CrmSite.Certify().Certificate);
        Scratch.Write("ca.pem", authority);
        Scratch.Write(
            "order.cs",
            """
            class Order : Script
            {
                public override void Run()
                {
                    var orders = Browser.InFrame("#orders");
                    var isAsExpected = Browser.Read("#number") == "A-4711" && !Browser.Has("#absent");
                    orders.Select("#region", isAsExpected ? "North" : "South");
                    orders.ClickAndConfirm("#send");
                }
            }
            """
        );
        Scratch.Write(
            "users.csv",
            $"login;pw;customer\nann;{CrmSite.PasswordStart}ann;\"O'Neil \"\"Jr\"\" >> \\, Inc.\"\n"
        );
        var workload = Scratch.Write(
            "w.yaml",
            $$"""
            browser: { authorities: [ca.pem] }
            data: users.csv
            secrets: { own: { column: pw } }
            steps:
              - browser: { goto: '{{site.Address}}login', fill: '#user', text: '{data.login}' }
              - browser: { fill: '#password', text: '{secret.own}', press: Enter, wait_for: '#home' }
              - browser: { wait_for: 'text={data.customer}', assert: '[title="{data.customer}"]' }
              - { browser: { wait_for: '#number' }, remember: { as: order, pattern: '\d+' } }
              - browser: { assert: 'p:has-text("A-{value.order}")' }
              - browser: { hover: '#more', click: text=Help, tab: new, wait_for: '#help' }
              - browser: { tab: close, wait_for: '#home' }
              - browser: { download: text=Report, file: saved.html }
              - browser: { check: '[name=urgent]', upload: '[name=file]', file: saved.html, click: '#attach' }
              - browser: { frame: '#orders', dialog: dismiss, click: '#send' }
              - if: { frame: '#orders', element: '#send', within: 30s }
                browser: { frame: '#orders', dialog: accept, click: '#send' }
              - script: order.cs
              - { optional: true, timeout: 1s, browser: { click: '#late' } }
              - think: 1s
              - browser: { click: '#enable' }
              - { optional: true, timeout: 1s, browser: { wait_for: '#absent' } }
              - { optional: true, browser: { goto: '{{stranger.Address}}' } }
              - { name: broken, browser: { goto: '{{site.Address}}home', click: text=Broken, wait_for: '#home' } }
              - think: 1s
            """
        );

        var trial = await Start(["env", "-C", Scratch.Root, Cli, "try", workload, "--json"]).ExitsWith(3);

        var details = trial.Json.At("steps").EnumerateArray().Select(step => step.Text("detail")).ToList();
        Assert.Equal(["ann: login", "ann: attach 12 on", "ann: order s", "ann: order n"], site.Done);
        Assert.Contains(details, detail => detail.Contains($"for '#absent'. The page was {site.Address}attach."));
        Assert.Contains(details, detail => detail.Contains("ERR_CERT_AUTHORITY_INVALID"));
        Assert.StartsWith($"{site.Address}broken answered with status 500", details[^1]);
        Assert.Equal(1, trial.Json.Number("failed"));
    }

    [Fact]
    public async Task A_screenshot_is_the_same_whatever_secret_the_page_shows()
    {
        Needs("chromium");
        var page = Scratch.Write("echo.html", "<input oninput='echo.textContent = `No user ${value}`'><p id=echo></p>");
        var address = new Uri(page).AbsoluteUri;
        var workload = Scratch.Write(
            "w.yaml",
            $$"""
            secrets: { a: { env: A }, b: { env: B } }
            steps:
              - browser: { goto: '{{address}}', fill: input, text: '{secret.a}' }
              - { timeout: 100ms, browser: { wait_for: absent } }
              - browser: { goto: '{{address}}', fill: input, text: '{secret.b}' }
              - { timeout: 100ms, browser: { wait_for: absent } }
              - think: 1s
            """
        );

        await Start(["env", "-C", Scratch.Root, Cli, "try", workload], ("A", "first-s3cret"), ("B", "other-h1dden"))
            .ExitsWith(3);

        var pictures = Array.ConvertAll(Directory.GetFiles(Scratch.Root, "*.png"), File.ReadAllBytes);
        Assert.Equal(2, pictures.Length);
        Assert.Equal(pictures[0], pictures[1]);
    }
}
