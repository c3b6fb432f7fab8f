using System.Text.Json;
using Harness.Cli;
using Harness.Cli.Terminal;
using Harness.Logging;

namespace Harness.Tests.Cli;

public sealed class PrintingTests
{
    [Fact]
    public async Task A_stream_that_fails_throws_nothing_and_is_tried_again()
    {
        var printed = new List<string>();
        using var stream = new StandInStream(text =>
            printed.Add(text == "lost" ? throw new IOException("No space left on device") : text)
        );
        using var printer = new Printer(stream);

        printer.Write("lost");
        printer.Write("kept");
        await printer.DrainAsync();

        Assert.Equal(["kept"], printed);
        Assert.Equal("No space left on device", printer.Failure);
    }

    [Fact]
    public async Task A_stream_that_stalls_holds_nobody_up_and_loses_nothing()
    {
        var printed = new List<string>();
        using var resumed = new ManualResetEventSlim();
        using var stream = new StandInStream(text =>
        {
            resumed.Wait();
            printed.Add(text);
        });
        using var printer = new Printer(stream);

        printer.Write("one");
        printer.Write("two");
        Assert.Empty(printed);
        resumed.Set();
        await printer.DrainAsync();

        Assert.Equal(["one", "two"], printed);
    }

    [Fact]
    public void Secrets_are_cut_out_of_lines_and_failures_and_leave_figures_in_JSON_whole()
    {
        Secrets.Add("90817263");
        var reply = new Reply(new { Bytes = 90817263 }, ["it said 90817263"]) { Log = "controller.log" };

        Assert.Equal(["it said ***"], reply.Render(json: false));
        Assert.Equal(90817263, Parse(reply).GetProperty("bytes").GetInt32());
        Assert.Equal("controller.log", Parse(reply).GetProperty("log").GetString());
        Assert.Equal("it said ***", Parse(Reply.Failure(3, ["it said 90817263"])).GetProperty("error").GetString());
    }

    [Theory]
    [InlineData("accounts.password=hunter2", "accounts.password=***")]
    [InlineData("accounts={ password: hunter2 }", "accounts={ password:***")]
    [InlineData("tls://me:hun@ter2@nats.lab.example", "tls://***@nats.lab.example")]
    [InlineData("vsphere.address=root:hunter2@esx01", "vsphere.address=***@esx01")]
    [InlineData("accounts.password.env=VDI_PASSWORD", "accounts.password.env=VDI_PASSWORD")]
    [InlineData("accounts.pattern=u{n}@lab.example", "accounts.pattern=u{n}@lab.example")]
    public void A_password_typed_into_an_argument_is_not_logged(string argument, string logged) =>
        Assert.Equal(logged, CommandLog.WithoutSecrets(argument));

    private static JsonElement Parse(Reply reply) =>
        JsonSerializer.Deserialize<JsonElement>(Assert.Single(reply.Render(json: true)));

    private sealed class StandInStream(Action<string> write) : StringWriter
    {
        public override void Write(string? value) => write(value!);
    }
}
