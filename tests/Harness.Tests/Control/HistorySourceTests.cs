using Harness.Analysis.Trends;
using Harness.Control.Studies;
using Harness.Protocol;

namespace Harness.Tests.Control;

public sealed class HistorySourceTests : IDisposable
{
    private readonly Scratch _scratch = new();

    public void Dispose() => _scratch.Dispose();

    [Theory]
    [InlineData("date,capacity\n2026-02-15,180\n2026-01-15,200")]
    [InlineData("Monthly results\n\nDate;Capacity\n15.01.2026;200\n15.02.2026;180")]
    [InlineData("configuration,run,date,capacity\na,1,2026-01-15,200\na,1,2026-02-15,180")]
    [InlineData("configuration,date,capacity\njan,2026-01-15,200\nfeb,2026-02-15,180")]
    [InlineData("run,date,capacity\n1,2026-01-15,200\n1,2026-02-15 08:00,180\n2,2026-02-15 09:00,180")]
    [InlineData("date,capacity\n2026-01,200\n2026-02,180")]
    public void A_results_file_gives_a_point_for_each_date(string csv)
    {
        var series = Assert.Single(Read(csv).Series);

        Assert.Equal(
            [(1, 200), (2, 180)],
            series.Points.Select(point => (point.At.Month, Math.Round(point.Figures["capacity"])))
        );
    }

    [Theory]
    [InlineData("configuration")]
    [InlineData("tool")]
    public void What_was_measured_side_by_side_is_a_series_each(string column)
    {
        var history = Read(
            $"{column},date,capacity\na,2026-01-15,200\nb,2026-01-15,100\na,2026-02-15,201\nb,2026-02-15,101"
        );

        Assert.Equal([2, 2], history.Series.Select(series => series.Points.Count));
        Assert.Empty(history.Changes);
    }

    [Fact]
    public void Text_columns_are_tags_and_rows_without_a_date_are_named()
    {
        var history = Read("run,date,capacity,image,tags.build\nx,2026-01-15,200,win11,22631\ny,,180,win11,26100");

        Assert.Equal("image: win11, build: 22631", history.Points.Single().DescribeTags());
        Assert.Contains("y of results", history.Findings.Single(finding => finding.Id == "no-date").Message);
    }

    [Fact]
    public void Dates_that_could_be_read_in_two_ways_are_refused() =>
        Assert.Contains(
            "--date-order",
            Assert.Throws<BadInputException>(() => Read("date,capacity\n01/02/2026,1\n01/03/2026,2")).Message
        );

    [Fact]
    public void An_acceptance_is_read_back_exactly_and_what_was_there_stays()
    {
        var file = _scratch.Write("accepted.yaml", "# Ours\n- { at: 2026-03, note: old }");
        var added = new Acceptance(
            DateTimeOffset.UnixEpoch.AddTicks(17_000_000_123_456_789),
            "it's \"new\": #1\nreally"
        )
        {
            Metric = "timer.a",
        };

        AcceptanceFile.Append(file, [added]);

        Assert.Equal(
            [new Acceptance(new(2026, 3, 1, 0, 0, 0, TimeSpan.Zero), "old"), added],
            AcceptanceFile.Read(file)
        );
        Assert.StartsWith("# Ours\n", File.ReadAllText(file));
    }

    [Theory]
    [InlineData("- { at: March, note: x }", "at must be a month or a day")]
    [InlineData("- { at: 2026-03 }", "note is missing")]
    public void A_mistake_in_an_acceptance_is_named(string yaml, string message) =>
        Assert.Contains(
            message,
            Assert.Throws<BadInputException>(() => AcceptanceFile.Read(_scratch.Write("a.yaml", yaml))).Message
        );

    private History Read(string csv)
    {
        var sources = HistorySources.Open([_scratch.Write("results.csv", csv)], new StudyOptions());
        return HistoryAnalysis.Analyze("h", sources, new HistoryOptions(null, []));
    }
}
