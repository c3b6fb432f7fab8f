using System.Text.Json.Nodes;

namespace Harness.Tests.Monitoring;

public sealed class CitrixMonitorTests : ToolTest
{
    private const string Name = "citrix-monitor.json";

    [Fact]
    public void Phases_have_our_names_and_each_is_a_mean_over_the_logons_that_have_it()
    {
        var day = Assert.Single(RunsOf(Synthetic(Name)));

        Assert.Equal(25_000, ValueOf(day, "logon"));
        Assert.Equal(200, ValueOf(day, "logon.broker"));
        Assert.Equal(2000, ValueOf(day, "logon.connection"));
        Assert.Equal(3000, ValueOf(day, "logon.user-profile"));
        Assert.Equal(5000, ValueOf(day, "logon.group-policy"));
        Assert.Equal(13_000, ValueOf(day, "logon.shell"));
        Assert.DoesNotContain(day.Given, reading => reading.Figure.Metric == "logon.vm-start");
    }

    [Fact]
    public void Own_times_add_up_to_the_logon()
    {
        var logon = Read(Synthetic(Name)).Logons[0];

        Assert.Equal(20_000, logon.Phases.Sum(phase => phase.OwnMs));
        Assert.Equal(8000, logon.Phases.Single(phase => phase.Name == "shell").OwnMs);
    }

    [Fact]
    public void What_is_left_out_is_counted() =>
        Assert.EndsWith(
            "3 of 5 connections did not count: 1 reconnected, 1 did not use HDX, 1 never ended their logon.",
            Message(Read(Synthetic(Name)), "connections-left-out")
        );

    [Fact]
    public void A_connection_that_two_queries_gave_counts_once()
    {
        var connection = JsonNode.Parse(TextOf(Name))!["value"]![0]!["Connections"]![0]!;
        var alone = Scratch.Write("both/connections.json", $$"""{"value": [{{connection}}]}""");
        Scratch.Write("both/sessions.json", TextOf(Name));

        Assert.Equal(20_000, Assert.Single(Read(alone).Logons).TotalMs);
        Assert.Equal(2, Read(Scratch["both"]).Logons.Count);
    }

    [Theory]
    [InlineData("4 8 last", false)]
    [InlineData("4", true)]
    [InlineData("4 8", true)]
    [InlineData("4 12 last", true)]
    [InlineData("8 last", true)]
    [InlineData("4 another-month", true)]
    public void A_page_that_was_not_saved_is_noticed(string pages, bool isMissing)
    {
        foreach (var next in pages.Split(' '))
        {
            var page = JsonNode.Parse(TextOf(Name).Replace("-03-", next == "another-month" ? "-05-" : "-03-"))!;
            if (int.TryParse(next, out var skip))
                page["@odata.nextLink"] = $"https://ddc.example/Sessions?$expand=Connections&%24skip={skip}";
            Scratch.Write($"pages/{next}.json", page.ToJsonString());
        }

        Assert.Equal(isMissing, Ids(Read(Scratch["pages"])).Contains("page-missing"));
    }

    [Fact]
    public void Sessions_without_their_connections_are_refused_with_the_remedy() =>
        Assert.Contains("$expand=Connections", Refusal("""{"value": [{"SessionKey": "a", "LogOnDuration": 9000}]}"""));
}
