using System.Net;
using System.Text.RegularExpressions;

namespace Harness.EndToEnd;

public sealed class LivePageTests : ProductTest
{
    private const string Refresh = """<meta http-equiv="refresh" content="5">""";

    [Fact]
    public async Task It_shows_the_run_so_far_on_loopback_takes_no_input_and_ends_with_the_run()
    {
        var run = Run("name=<b>farm</b>", "ramp.hold=1h");
        await run.Says(" hold ");
        var page = new Uri(Regex.Match(run.Errors, @"Live page: (\S+)").Groups[1].Value);

        var listener = await ListenersOn(page.Port);
        Assert.Matches($@"^\S+ +\S+ +\S+ +127\.0\.0\.1:{page.Port} [^\n]*\n$", listener);
        // Another test's run may take the port once it is free, but not this socket.
        var socket = Regex.Match(listener, @" ino:\d+ ").Value;
        Assert.NotEmpty(socket);
        using var client = new HttpClient();
        var html = await client.GetStringAsync(page);
        Assert.Contains(Refresh, html);
        // On a busy machine, the refresh would take the page away while Chromium prints it.
        var (text, pictures) = await Browser.Print(Scratch.Write("live.html", html.Replace(Refresh, "")));
        Assert.All(
            [
                "<b>farm</b>",
                "Launched",
                "Findings",
                "Response against load",
                "Logon time against load",
                Environment.MachineName,
            ],
            expected => Assert.Contains(expected, text)
        );
        Assert.InRange(pictures, 3, 20);

        Assert.Equal(HttpStatusCode.MethodNotAllowed, (await client.PostAsync(page, null)).StatusCode);
        Assert.Equal(HttpStatusCode.NotFound, (await client.GetAsync(new Uri(page, "run.db"))).StatusCode);
        client.DefaultRequestHeaders.Host = "elsewhere.invalid";
        Assert.Equal(HttpStatusCode.MisdirectedRequest, (await client.GetAsync(page)).StatusCode);

        await Started.Signal("INT", -run.Id);
        await run.ExitsWith(130);
        Assert.DoesNotContain(socket, await ListenersOn(page.Port));
    }

    private static Task<string> ListenersOn(int port) => Started.OutputOf("ss", "-Hltne", $"sport = :{port}");
}
